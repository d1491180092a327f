package dev.instep.source.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.Recording.Change;
import dev.instep.contracts.source.Recording.LayoutChanged;
import dev.instep.kit.PostgresServer.Version;
import dev.instep.source.postgres.position.Lsn;
import dev.instep.source.postgres.position.WalPosition;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the log leaves out: unchanged values, generated columns and DDL. */
@ParameterizedClass
@EnumSource(Version.class)
class LogTest {
    private static final String LARGE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 3200) n)";
    private static final String[] PARTITIONED = {
        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
        "CREATE TYPE pair AS (m mood)",
        "CREATE TABLE item (id bigint PRIMARY KEY, qty int, pairs pair[]) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF item FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE high (pairs pair[], qty int, id bigint NOT NULL)",
        "ALTER TABLE item ATTACH PARTITION high FOR VALUES FROM (10) TO (20)"
    };

    @Parameter
    Version version;

    @Test
    void f37LeavesAnUnchangedLargeValueAbsentUnlessTheOldRowHoldsIt() {
        try (Rig rig = new Rig(version, Rig.ITEM, "INSERT INTO item VALUES (1, 'east', 1, " + LARGE + ")")) {
            rig.prepare().database.execute("UPDATE item SET qty = 2", "UPDATE item SET id = 2");
            assertThat(rig.changes())
                    .extracting(change -> change.after().kind(3))
                    .containsExactly(Cell.ABSENT, Cell.ABSENT);

            rig.database.execute("ALTER TABLE item REPLICA IDENTITY FULL");
            rig.prepare().database.execute("UPDATE item SET qty = 3");
            assertThat(rig.changes().get(0).after().text(3)).isEqualTo(rig.database.queryValue("SELECT " + LARGE));
        }
    }

    @Test
    void f37KeepsAKeyThatIsStoredOutOfLine() {
        try (Rig rig = new Rig(
                version,
                "CREATE TABLE item (id text PRIMARY KEY, qty int)",
                "ALTER TABLE item ALTER id SET STORAGE EXTERNAL",
                "INSERT INTO item VALUES (repeat('k', 2500), 1)")) {
            rig.prepare().database.execute("UPDATE item SET qty = 2");
            assertThat(rig.changes().get(0).after().text(0)).isEqualTo("k".repeat(2500));
        }
    }

    @Test
    void f40GivesAGeneratedColumnOrLeavesItAbsent() {
        try (Rig rig = new Rig(
                version,
                "CREATE TABLE item (id int PRIMARY KEY, crates int GENERATED ALWAYS AS (qty / 6) STORED, qty int)",
                "ALTER TABLE item REPLICA IDENTITY FULL")) {
            rig.prepare().database.execute("INSERT INTO item (id, qty) VALUES (1, 6)", "UPDATE item SET qty = 12");
            assertThat(rig.changes().get(1).after())
                    .hasToString("[NUMBER 1, " + (version == Version.V15 ? "ABSENT" : "NUMBER 2") + ", NUMBER 12]");
        }
    }

    @Test
    void f39MapsPartitionsToTheirParentWhateverTheirColumnOrder() {
        try (Rig rig = new Rig(version, PARTITIONED)) {
            rig.database.execute("ALTER TABLE item REPLICA IDENTITY FULL");
            rig.prepare().database.execute("INSERT INTO item VALUES (1, 5, NULL)", "UPDATE item SET id = 11");
            assertThat(rig.changes())
                    .extracting(change -> change.before() + " to " + change.after())
                    .containsExactly(
                            "null to [NUMBER 1, NUMBER 5, NULL]",
                            "[NUMBER 1, ABSENT, ABSENT] to null",
                            "null to [NUMBER 11, NUMBER 5, NULL]");
        }
    }

    @Test
    void f39ReportsDdlBeforeItsPositionCoversItWhetherRunningOrStopped() {
        try (Rig rig = new Rig(version, PARTITIONED)) {
            String publication = "ALTER PUBLICATION " + rig.slotName();
            for (String ddl : List.of(
                    "TRUNCATE low",
                    "ALTER TABLE item DETACH PARTITION low",
                    "ALTER TABLE item ATTACH PARTITION low FOR VALUES FROM (0) TO (10)",
                    "ALTER TABLE item DETACH PARTITION low; ALTER TABLE item ATTACH PARTITION low DEFAULT",
                    "DROP TABLE high",
                    "ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'",
                    "ALTER TYPE pair ADD ATTRIBUTE n int",
                    "ALTER TABLE item ALTER qty TYPE int USING qty + 1",
                    "ALTER TABLE item ADD grade int DEFAULT 4",
                    "ALTER TABLE item DROP grade; ALTER TABLE item ADD grade int DEFAULT 5",
                    publication + " DROP TABLE item",
                    publication + " DROP TABLE item; " + publication + " ADD TABLE item",
                    publication + " SET (publish = 'insert')",
                    "CREATE TABLE next (LIKE item INCLUDING ALL); ALTER TABLE item RENAME TO prev;"
                            + " ALTER TABLE next RENAME TO item",
                    publication + " SET TABLE item WHERE (id > 5)",
                    "DROP TABLE item")) {
                try (Recording log = rig.prepare().follow()) {
                    log.until(rig.source.end());
                    rig.database.administrator().execute("SET ROLE " + rig.database.user(), ddl);
                    assertThat(log.until(rig.source.end())).as(ddl).hasAtLeastOneElementOfType(LayoutChanged.class);
                }
                assertThat(rig.reports()).as(ddl).hasAtLeastOneElementOfType(LayoutChanged.class);
            }
        }
    }

    @Test
    void reportsNothingForUpkeep() {
        try (Rig rig = new Rig(version, Rig.ITEM, "INSERT INTO item VALUES (1)")) {
            rig.prepare()
                    .database
                    .execute(
                            "VACUUM (FREEZE, ANALYZE) item",
                            "CREATE INDEX ON item (shop)",
                            "REINDEX TABLE CONCURRENTLY item",
                            "GRANT SELECT ON item TO PUBLIC",
                            "CREATE TABLE other (id int)");
            assertThat(rig.reports()).isEmpty();
        }
    }

    @Test
    void f42GivesTransactionsInCommitOrderFromEveryPosition() throws SQLException {
        try (Rig rig = new Rig(version, Rig.ITEM).prepare();
                Connection first = rig.begin("INSERT INTO item VALUES (1)")) {
            rig.database.execute("INSERT INTO item VALUES (2)");
            first.commit();
            rig.database.administrator().execute("COPY item (id) FROM PROGRAM 'seq 3 1002'");
            List<Recording.Transaction> all;
            try (Recording log = rig.follow()) {
                all = log.transactionsUntil(rig.source.end());
            }
            List<String> ids = Stream.concat(
                            Stream.of(2, 1), IntStream.rangeClosed(3, 1002).boxed())
                    .map(String::valueOf)
                    .toList();
            int taken = 0;
            for (Recording.Transaction each : all) {
                taken += each.reports().size();
                assertThat(((Change) each.reports().get(0)).after().text(0))
                        .isEqualTo(ids.get(taken - each.reports().size()));
                rig.start = rig.source.position(each.position().text());
                assertThat(rig.changes().stream()
                                .map(change -> change.after().text(0))
                                .toList())
                        .isEqualTo(ids.subList(taken, ids.size()));
            }
            assertThat(taken).isEqualTo(ids.size());
        }
    }

    @Test
    void waitsForATransactionThatWroteBeforeItsTableWasPublished() throws Exception {
        try (Rig rig = new Rig(version, Rig.ITEM, "CREATE TABLE late (id int PRIMARY KEY)").prepare();
                Connection open = rig.begin("INSERT INTO late VALUES (1)")) {
            rig.table = rig.source.describe("late", List.of());
            rig.source.prepare(List.of(rig.table), rig.start);
            try (Recording log = rig.follow()) {
                assertThat(log.until(rig.source.end())).hasAtLeastOneElementOfType(LayoutChanged.class);
                rig.start = rig.source.position(log.position().text());
            }
            CompletableFuture<List<Row>> scan = CompletableFuture.supplyAsync(() -> {
                rig.source.awaitVisible(rig.start);
                return rig.scan(10);
            });
            Thread.sleep(300);
            open.commit();
            assertThat(scan.get()).hasSize(1);
        }
    }

    @Test
    void flushesTheEndSoThatAReaderReachesIt() throws SQLException {
        try (Rig rig = new Rig(version, Rig.ITEM).prepare();
                Connection open = rig.begin("INSERT INTO item VALUES (2)")) {
            rig.database.execute("SET synchronous_commit = off", "INSERT INTO item VALUES (1)");
            String end = Lsn.text(((WalPosition) rig.source.end()).lsn());
            assertThat(rig.database.queryValue("SELECT pg_current_wal_flush_lsn() >= '" + end + "'"))
                    .isEqualTo("t");
            assertThat(rig.changes()).hasSize(1);
            open.rollback();

            rig.database.administrator().execute("SELECT pg_switch_wal()");
            assertThat(((WalPosition) rig.source.end()).lsn() % (16 << 20)).isNotEqualTo(40);
        }
    }
}
