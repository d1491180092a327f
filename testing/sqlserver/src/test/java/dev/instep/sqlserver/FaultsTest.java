package dev.instep.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.engine.status.PipelineStatus;
import dev.instep.kit.Wait;
import dev.instep.sqlserver.standin.StandIn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that leave a cache silently wrong, each of which must end with Redis equal to the database. */
class FaultsTest {
    private Shop shop;
    private StandIn database;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
        database = shop.database;
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void f01TruncateBetweenInserts() {
        shop.runOnce();
        database.commit("INSERT INTO item VALUES (11, 'west', 1), (12, 'west', 1)");
        database.truncate("item");
        database.commit("INSERT INTO item VALUES (3, 'west', 1)");
        shop.runOnce();
    }

    @Test
    void f02KeyChanges() {
        follow();
        database.commit("UPDATE item SET id = 70, shop = 'west' WHERE id = 7");
        database.commit("INSERT INTO item VALUES (7, 'south', 1)");
        shop.assertEqual();
        database.commit("DELETE FROM tag WHERE id = 'ant'", "INSERT INTO tag VALUES ('ANT', 1)");
        shop.assertEqual();
        database.commit(
                "DELETE FROM tag WHERE id = 'Bee'",
                "INSERT INTO tag VALUES ('bee', 2)",
                "DELETE FROM tag WHERE id = 'bee'");
        shop.assertEqual();
    }

    @Test
    void f04DdlChangesOldRows() {
        follow();
        database.addColumn("item", "grade");
        shop.assertEqual();
        shop.stop();
        database.addColumn("item", "rank");
        shop.runOnce();
    }

    @Test
    void f05f06TheLogOvertakesAFetchedChunk() {
        Map.of(
                        "item",
                        List.of("UPDATE item SET shop = 'west' WHERE id = 5", "DELETE FROM item WHERE id = 6"),
                        "tag",
                        List.of("UPDATE tag SET qty = qty + 10", "DELETE FROM tag WHERE id = 'cat'"))
                .forEach((table, writes) -> database.after("[" + table + "] ORDER BY", () -> {
                    database.commit(writes.toArray(String[]::new));
                    CompletableFuture<Void> polled = new CompletableFuture<>();
                    database.after("LEFT JOIN [dbo].[" + table + "]", () -> polled.complete(null));
                    // The poll may have come before its hook was set.
                    database.commit(writes.get(0));
                    Wait.until("a poll of " + table, polled::isDone);
                }));
        follow();
        assertThat(database.rows("SELECT id FROM item WHERE id = 6")).isEmpty();
        assertThat(database.rows("SELECT id FROM tag WHERE id = 'cat'")).isEmpty();
    }

    @Test
    void f07AReloadLeavesNoGhostsAndSparesOtherKeys() {
        shop.runOnce();
        shop.redis.call(redis -> redis.set("session:1", "theirs"));
        database.commit("DELETE FROM item WHERE id = 3 OR shop = 'east'");
        database.set("UPDATE sys.database_recovery_status SET database_guid = RANDOM_UUID()");
        shop.runOnce();
        String theirs = shop.redis.call(redis -> redis.get("session:1"));
        assertThat(theirs).isEqualTo("theirs");
    }

    @Test
    void f08ASilentSourceIsNoticedAndCaughtUpWith() {
        follow();
        database.silent(true);
        database.commit("UPDATE item SET shop = 'west' WHERE id < 3");
        Wait.until("the stall to show", () -> shop.state() == PipelineStatus.State.FAILING);
        database.silent(false);
        shop.assertEqual();
    }

    @Test
    void f52RetentionReloadsOnlyTheTableWithAGap() {
        shop.runOnce();
        long tagScans = shop.scansOf("tag");
        database.cleanUp("tag", database.version());
        database.commit("DELETE FROM item WHERE id < 4");
        database.cleanUp("item", database.version());
        shop.runOnce();
        assertThat(shop.scansOf("tag")).isEqualTo(tagScans);
    }

    @Test
    void f52AnIdleTableOutlivesRetention() {
        follow();
        long tagScans = shop.scansOf("tag");
        for (int round = 0; round < 3; round++) {
            database.commit("UPDATE item SET qty = qty + 1");
            shop.assertEqual();
            database.cleanUp("tag", database.version());
        }
        shop.assertEqual();
        assertThat(shop.scansOf("tag")).isEqualTo(tagScans);
    }

    @Test
    void f53TruncateWithNoOtherWrite() {
        follow();
        database.truncate("item");
        shop.assertEqual();
    }

    @Test
    void f53TrackingOffIsRefusedAndOnAgainReloads() {
        follow();
        database.track("item", false);
        database.commit("DELETE FROM item WHERE id < 3");
        Wait.until("the refusal", () -> shop.state() == PipelineStatus.State.FAILING);
        database.track("item", true);
        shop.assertEqual();
        shop.stop();
        database.track("item", false);
        database.commit("DELETE FROM item WHERE id = 8");
        database.track("item", true);
        shop.runOnce();
    }

    @Test
    void f53ACopyIsSwappedIn() {
        database.table("copy", 1, Shop.ITEM);
        database.commit("INSERT INTO copy VALUES (1, 'west', 9), (20, 'west', 9)");
        follow();
        synchronized (shop.database) {
            database.rename("item", "former");
            database.rename("copy", "item");
        }
        shop.assertEqual();
    }

    @Test
    void f54ARestoreReloadsWhetherOrNotTheVersionHasCaughtUp() {
        shop.runOnce();
        database.backUp();
        for (int others : List.of(0, 80)) {
            IntStream.range(100, 150).forEach(id -> database.commit("INSERT INTO item VALUES (" + id + ", 'lost', 1)"));
            shop.runOnce();
            database.restore();
            IntStream.range(200, 200 + others)
                    .forEach(id -> database.commit("INSERT INTO item VALUES (" + id + ", 'new', 1)"));
            shop.runOnce();
        }
    }

    @Test
    void f55NetChangesUnderAFilterNeedNoReload() {
        shop.runOnce();
        long scans = shop.scansOf("item");
        database.commit("INSERT INTO item VALUES (9, 'west', 0)");
        database.commit("UPDATE item SET qty = 3 WHERE id = 9");
        database.commit("UPDATE item SET qty = 0 WHERE id = 1");
        database.commit("DELETE FROM item WHERE id IN (2, 3)");
        database.commit("INSERT INTO item VALUES (3, 'west', 3)");
        shop.runOnce();
        assertThat(shop.scansOf("item")).isEqualTo(scans);
    }

    private void follow() {
        shop.start();
        shop.assertEqual();
    }
}
