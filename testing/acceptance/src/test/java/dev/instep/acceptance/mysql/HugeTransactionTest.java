package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Wait;
import java.time.Duration;
import java.util.HashSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/**
 * F15: one statement's log is far larger than the heap. With {@code -Dinstep.full=true} it updates five million rows
 * and logs over 4 GiB, where the offsets in events wrap. Instep has no spill disk, so none can fill.
 */
class HugeTransactionTest extends MySqlScenarios {
    private static final boolean FULL = Boolean.getBoolean("instep.full");
    private static final int HUGE = FULL ? 5_000_000 : 150_000;
    private static final String HEAP = FULL ? "-Xmx256m" : "-Xmx96m";
    private static final int NOTE_CHARS = 430;
    private static final int PAGE = 10_000;
    private static final Duration LIMIT = Duration.ofMinutes(FULL ? 20 : 4);

    @Test
    void f15AHugeTransactionPassesThroughASmallHeapAndSurvivesAKill() {
        openAlone(
                MYSQL_84,
                FULL
                        ? new String[] {"--innodb-buffer-pool-size=512M", "--innodb-redo-log-capacity=1G"}
                        : new String[0]);
        fill();
        scenario.environment("INSTEP_JAVA_OPTS", HEAP).views("""
                item: {from: item, key: "item:{id}", columns: [qty]}
                size: {from: item, as: count, key: "qty:{qty}", where: "shop = 'counted'"}
                """);
        InstepProcess run = scenario.start();
        Wait.until(run::toString, LIMIT, () -> run.output().contains(Log.COMPLETE) || !run.isAlive());
        assertRedisHolds(0);

        database.execute("UPDATE item SET qty = 1");
        Wait.until(run::toString, LIMIT, () -> get("qty:1") != null);
        run.kill();
        assertThat(get("qty:0")).as("rows that the kill left behind").isNotNull();
        InstepProcess next = scenario.start();
        Wait.until(next::toString, LIMIT, () -> get("qty:0") == null || !next.isAlive());

        database.execute("UPDATE item SET qty = 2 WHERE id = 1", "UPDATE item SET qty = 1 WHERE id = 1");
        scenario.instep("wait").exits(0);
        assertRedisHolds(1);
        Log.assertNoRepair(run);
        Log.assertNoRepair(next);
        long logBytes = database.query("SHOW BINARY LOGS").stream()
                .mapToLong(log -> Long.parseLong(log.get(1)))
                .max()
                .orElseThrow();
        assertThat(logBytes).isGreaterThan(FULL ? 1L << 32 : 96L << 20);
    }

    private void fill() {
        database.execute(
                "SET sql_log_bin = 0",
                "TRUNCATE item",
                "CREATE TABLE n (i INT PRIMARY KEY)",
                "SET cte_max_recursion_depth = " + PAGE,
                "INSERT INTO n WITH RECURSIVE s (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < " + PAGE
                        + ") SELECT i FROM s");
        for (int first = 0; first < HUGE; first += PAGE) {
            database.execute(
                    "SET sql_log_bin = 0",
                    "INSERT INTO item SELECT i + %d, IF(i %% 100 = 0, 'counted', NULL), 0, REPEAT('x', %d) FROM n"
                            .formatted(first, NOTE_CHARS));
        }
    }

    /** Reads in pages, since the oracle would hold every row in memory. */
    private void assertRedisHolds(int qty) {
        assertThat(database.queryValue("SELECT COUNT(*) FROM item WHERE qty = " + qty))
                .isEqualTo(String.valueOf(HUGE));
        try (Jedis redis = scenario.redis().client()) {
            for (int first = 1; first <= HUGE; first += PAGE) {
                String[] keys = IntStream.range(first, first + PAGE)
                        .mapToObj(id -> "item:" + id)
                        .toArray(String[]::new);
                assertThat(new HashSet<>(redis.mget(keys))).as(scenario::log).containsExactly("{\"qty\":" + qty + "}");
            }
            assertThat(redis.get("qty:" + qty)).isEqualTo(String.valueOf(HUGE / 100));
            assertThat(redis.dbSize() - redis.keys("instep:*").size()).isEqualTo(HUGE + 1);
        }
    }

    private String get(String key) {
        return scenario.redis().call(redis -> redis.get(key));
    }
}
