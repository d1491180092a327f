package dev.instep.acceptance.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.RedisServer;
import dev.instep.kit.Wait;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Redis loses what Instep has written. */
class DataLossTest {
    private static final String RELOADING = "loading 'item': it is new to the target";

    @Test
    void f56RestartFromAnOldSnapshotIsWaitedOutAndReplayed() {
        try (Scenario scenario = Stage.scenario()) {
            RedisServer redis = scenario.redis();
            InstepProcess run = scenario.follow();
            redis.call(Jedis::save);
            Stage.underLoad(scenario, writers -> {
                redis.kill();
                CompletableFuture<Void> restart = CompletableFuture.runAsync(() -> redis.restartWith(
                        "--rdbcompression", "no",
                        "--key-load-delay", "200000",
                        "--loading-process-events-interval-bytes", "1024"));
                run.awaitLine("is loading its data (LOADING)");
                redis.call(client -> client.configSet("key-load-delay", "0"));
                restart.join();
            });
            scenario.assertEqualAfterWait();
            run.awaitLine("working again");
            assertThat(run.output()).as("the log is replayed, with no repair").doesNotContain("repairing");
        }
    }

    @Test
    void f57FlushAndEmptyRestartAreNoticedWithTheSourceIdle() {
        try (Scenario scenario = Stage.scenario()) {
            InstepProcess run = scenario.follow();

            scenario.redis().flush();
            run.awaitLine("stopped writing: The pipeline's");
            scenario.awaitEqual();

            scenario.redis().kill();
            run.awaitLine("cannot be reached");
            scenario.instep("status").exits(1, "cannot be reached");
            scenario.redis().restart();
            scenario.awaitEqual();

            assertThat(run.output().lines().filter(line -> line.contains(RELOADING)))
                    .hasSize(3);
            Stage.awaitStatus(scenario, "instep: following");
        }
    }

    @Test
    void f57FlushDuringALoadStartsItOver() {
        try (Scenario scenario = Stage.scenario()) {
            InstepProcess run = scenario.settings("audit: 0", "load_rate: 100").start();
            Wait.until("the first rows", () -> scenario.redis().call(client -> client.exists("item:1")));
            scenario.redis().flush();
            run.awaitLine("stopped writing");
            scenario.assertEqualAfterWait();
        }
    }

    @Test
    void f59EvictingPolicyIsRefusedAtTheStart() {
        try (Scenario scenario = Stage.scenario("--maxmemory", "50mb", "--maxmemory-policy", "allkeys-lru")) {
            scenario.once().exits(2, "maxmemory-policy allkeys-lru", "CONFIG SET maxmemory-policy volatile-lru");
            assertThat(scenario.redis().call(Jedis::dbSize)).isZero();
        }
    }

    @Test
    void f59EvictionsUnderAPolicySetLaterAreRepaired() {
        try (Scenario scenario = Stage.scenario()) {
            RedisServer redis = scenario.redis();
            InstepProcess run = scenario.follow();

            redis.call(client -> client.configSet(Map.of("maxmemory", "50mb", "maxmemory-policy", "allkeys-lru")));
            run.awaitLine("has maxmemory-policy allkeys-lru");
            redis.call(client -> client.configSet("maxmemory-policy", "volatile-lru"));
            run.awaitLine("working again");
            assertThat(run.terminate()).isZero();

            // Which keys allkeys-lru takes is chance, so Redis counts one eviction and the test picks the victims.
            evictAnExpiringKey(redis);
            redis.call(client -> client.del(Stage.EAST_ITEMS, Stage.EAST_COUNT));

            Stage.addToEast(scenario, 1001);
            scenario.follow().awaitLine("Redis may have evicted keys");
        }
    }

    private static void evictAnExpiringKey(RedisServer redis) {
        redis.call(client -> client.setex("ballast", 600, "x".repeat(20 << 20)));
        redis.call(client -> client.configSet("maxmemory", "15mb"));
        Wait.until("the eviction", () -> !redis.call(client -> client.exists("ballast")));
    }
}
