package dev.instep.acceptance.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Cache;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.RedisSentinel;
import dev.instep.kit.RedisServer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Sentinel promotes a replica that lacks acknowledged writes. */
class SentinelTest {
    @Test
    void f58WritesLostWithTheOldPrimaryAreRestored() {
        assertRestored(RedisSentinel::killPrimary, "Redis at");
    }

    @Test
    void f58OldPrimaryThatIsStillReachableIsLeft() {
        assertRestored(RedisSentinel::failover, "The sentinels now name");
    }

    private static void assertRestored(Consumer<RedisSentinel> failover, String logged) {
        try (RedisSentinel sentinel = RedisSentinel.start();
                Scenario scenario = Stage.scenario(Cache.of(sentinel))) {
            InstepProcess run = scenario.follow();
            RedisServer replica = sentinel.replica();
            Stage.holdBack(replica, sentinel.primary());
            Stage.applyHundredChanges(scenario);
            assertThat(replica.<Boolean>call(client -> client.exists("shop:moved:count")))
                    .isFalse();

            failover.accept(sentinel);
            run.awaitLine(logged);
            assertThat(sentinel.primary()).isSameAs(replica);
            scenario.awaitEqual();
            run.awaitLine("working again");
            Stage.awaitStatus(scenario, "instep: following");
        }
    }
}
