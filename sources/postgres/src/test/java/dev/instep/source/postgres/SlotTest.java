package dev.instep.source.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.Recording.Report;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.PostgresServer;
import dev.instep.kit.PostgresServer.Version;
import dev.instep.kit.Wait;
import dev.instep.source.postgres.position.Lsn;
import dev.instep.source.postgres.position.Wal;
import dev.instep.source.postgres.position.WalPosition;
import dev.instep.source.postgres.setup.Slot;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Row;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Source;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The slot's life, and the link to it. */
class SlotTest {
    private static final String FILL = "INSERT INTO bulk SELECT md5(n::text) FROM generate_series(1, 20000) n";

    @ParameterizedTest
    @EnumSource(Version.class)
    void f35TellsOfASlotThatWasMadeAnewOrInvalidatedOrLeftBehindByAFailover(Version version) {
        try (PostgresServer server = PostgresServer.start(version, "max_slot_wal_keep_size=1MB");
                Rig rig = new Rig(server, Rig.ITEM).prepare()) {
            rig.database.dropSlots();
            rig.database
                    .administrator()
                    .execute("SELECT pg_create_logical_replication_slot('" + rig.slotName() + "', 'pgoutput')");
            assertLost(rig, "made anew");

            rig.prepare();
            for (int i = 0; i < 3; i++) {
                rig.database.administrator().execute("INSERT INTO item VALUES (" + i + ")", "SELECT pg_switch_wal()");
            }
            server.execute("CHECKPOINT");
            assertLost(rig, "invalidated");

            server.set("max_slot_wal_keep_size", "1GB");
            rig.prepare();
            try (PostgresServer standby = server.startStandby()) {
                String url = rig.database.url(standby.port());
                assertThatThrownBy(() -> Rig.open(url)).hasMessageContaining("is a standby");
                standby.promote();
                try (Source promoted = Rig.open(url)) {
                    assertThat(promoted.whyLost(rig.start)).get().asString().contains("timeline");
                    assertThat(promoted.end().covers(rig.start)).isFalse();
                }
            }
        }
    }

    @Test
    void f36AdvancesWhileIdleButNeverPastWhatWasStored() {
        try (Rig rig = new Rig(Version.V18, Rig.ITEM, "CREATE TABLE bulk (t text)").prepare();
                Rig other = new Rig(Version.V18, "CREATE TABLE bulk (t text)");
                Recording log = rig.follow()) {
            rig.database.execute(FILL);
            other.database.execute(FILL);
            assertThat(log.until(rig.source.end())).isEmpty();
            assertThat(rig.source.gauges().get("wal_held_bytes")).isGreaterThan(1 << 20);
            String stored = Lsn.text(((WalPosition) log.position()).lsn());
            rig.source.confirm(log.position());

            rig.database.execute("INSERT INTO item VALUES (1)", FILL);
            assertThat(log.until(rig.source.end())).hasSize(1);
            Wait.until("the slot to advance", () -> stored.equals(rig.slot("confirmed_flush_lsn")));
            Wal.pause(2500);
            assertThat(rig.slot("confirmed_flush_lsn")).isEqualTo(stored);
            assertThat(rig.source.whyLost(rig.start)).get().asString().contains("the target went back");
        }
    }

    @Test
    void f43KeepsTheLinkWhileTheSinkBlocksAndKeepsAnotherPipelineOffIt() throws Exception {
        try (Rig rig = new Rig(Version.V15, Rig.ITEM).prepare();
                Source stranger = Rig.open(rig.database.url());
                LogReader reader = rig.source.follow(rig.start, List.of(Recording.subscription(rig.table)))) {
            rig.database.execute(
                    "INSERT INTO item SELECT n, 'east', 1, repeat('x', 500) FROM generate_series(1, 50000) n");
            String confirmed = rig.slot("confirmed_flush_lsn");
            CountDownLatch stall = new CountDownLatch(1);
            AtomicInteger rows = new AtomicInteger();
            LogSink sink = (LogSink) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {LogSink.class}, (self, method, arguments) -> {
                        if (method.getName().equals("change") && rows.incrementAndGet() == 100) {
                            stall.await();
                        }
                        return null;
                    });
            CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> reader.read(sink));
            Wait.until("the stall", () -> rows.get() == 100);
            String sender = rig.slot("active_pid");

            // This waits for longer than the server would for a silent reader.
            assertThatThrownBy(() -> stranger.prepare(List.of(), null))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("another 'name'");
            assertThat(rig.slot("active_pid")).isEqualTo(sender);
            assertThat(rig.slot("confirmed_flush_lsn")).isEqualTo(confirmed);
            assertThat(rig.database.query("SELECT tablename FROM pg_publication_tables"))
                    .containsExactly(List.of("item"));
            stall.countDown();
            Wait.until("all rows", () -> rows.get() == 50_000 || reading.isDone());
            assertThat(reading).isNotDone();
        }
    }

    @Test
    void takesTheSlotOverFromAReaderThatHasGoneSilent() {
        try (Rig rig = new Rig(Version.V18, Rig.ITEM).prepare();
                FaultProxy link = FaultProxy.to(rig.database.server().port());
                Source former = Rig.open(rig.database.url(link.port()));
                Recording silent = Recording.start(former, rig.start, Recording.subscription(rig.table))) {
            silent.next();
            link.swallow();
            rig.database.execute("INSERT INTO item VALUES (1)");
            assertThat(rig.changes()).hasSize(1);
            link.cut();
        }
    }

    @Test
    void waitsForACommitThatASynchronousStandbyHoldsAlsoAfterARestart() throws Exception {
        try (PostgresServer server = PostgresServer.start(Version.V18);
                Rig rig = new Rig(server, Rig.ITEM).prepare()) {
            server.set("synchronous_standby_names", "absent");
            // The server starts to hold commits a moment after it shows the setting.
            server.execute("CHECKPOINT");
            CompletableFuture<Void> insert =
                    CompletableFuture.runAsync(() -> rig.database.execute("INSERT INTO item VALUES (1)"));
            Wait.until(
                    "the held commit",
                    () -> !server.query("SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                            .isEmpty());
            String stored;
            try (Recording log = rig.follow()) {
                List<Report> reports = log.until(rig.source.end());
                assertThat(reports).hasSize(1);
                stored = log.position().text();
            }
            assertThat(rig.scan(10)).isEmpty();

            try (Source restarted = Rig.open(rig.database.url())) {
                CompletableFuture<List<Row>> scan = CompletableFuture.supplyAsync(
                        () -> {
                            restarted.awaitVisible(restarted.position(stored));
                            return rig.scan(10);
                        },
                        work -> new Thread(work).start());
                Thread.sleep(300);
                server.set("synchronous_standby_names", "");
                assertThat(scan.get()).hasSize(1);
                insert.get();
            }
        }
    }

    @Test
    void namesSlotsApartAndDropsWhatItMade() {
        assertThat(Stream.of(Slot.nameFor("a-b", "db"), Slot.nameFor("a_b", "db"), Slot.nameFor("a-b", "db2")))
                .doesNotHaveDuplicates();
        assertThat(Slot.nameFor("É'".repeat(99), "db")).matches("[a-z0-9_]{1,63}");
        try (Rig rig = new Rig(Version.V18, Rig.ITEM).prepare()) {
            rig.source.drop();
            assertThat(rig.slot("1")).isNull();
            assertThat(rig.database.query("SELECT FROM pg_publication")).isEmpty();
        }
    }

    private static void assertLost(Rig rig, String why) {
        assertThat(rig.source.whyLost(rig.start)).get().asString().contains(why);
        try (Recording log = rig.follow()) {
            assertThat(log.failure()).isInstanceOf(LogLostException.class);
        }
    }
}
