package dev.instep.acceptance.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.RedisServer;
import dev.instep.kit.Wait;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** What holds for standbys on every kind of Redis. */
abstract class StandbyCases {
    private static final String STANDING_BY = "Standing by for";

    /** A scenario with an empty Redis. */
    abstract Scenario scenario();

    /** The server of that Redis that holds a key. */
    abstract RedisServer serverOf(Scenario scenario, String key);

    @Test
    void standbyTakesOverWithinFiveSecondsOfAKill() {
        assertTakeover((scenario, writer) -> writer.kill(), Duration.ofSeconds(5));
    }

    @Test
    void standbyTakesOverAfterSigtermWithoutWaitingForTheLease() {
        String log = assertTakeover(
                (scenario, writer) -> {
                    assertThat(writer.terminate()).isZero();
                    Map<String, String> state =
                            serverOf(scenario, Stage.STATE).call(client -> client.hgetAll(Stage.STATE));
                    assertThat(state.getOrDefault("@writer", "nobody")).doesNotContain(pidOf(writer));
                },
                Duration.ofSeconds(2));
        assertThat(log).doesNotContain("repairing");
    }

    @Test
    void pausedWriterThatWakesWritesNothing() {
        try (Scenario scenario = scenario()) {
            InstepProcess old = scenario.follow();
            scenario.start().awaitLine(STANDING_BY);

            old.pause();
            scenario.database().commit(new Edit.Put(1, "east", 1, "waits in the paused writer's socket"));
            scenario.assertEqualAfterWait();
            // The woken writer would write the same bytes again, which only a mark can show.
            serverOf(scenario, "item:1").call(client -> client.set("item:1", "mark"));
            old.resume();

            old.awaitLine(STANDING_BY);
            assertThat(scenario.cache().contents()).containsEntry("item:1", "mark");
            assertThat(scenario.differences()).hasSize(1);
        }
    }

    /** Ends the writer, and requires a later commit to arrive within the limit. Returns the new writer's log. */
    private String assertTakeover(BiConsumer<Scenario, InstepProcess> end, Duration limit) {
        try (Scenario scenario = scenario()) {
            InstepProcess writer = scenario.follow();
            InstepProcess standby = scenario.start();
            assertThat(standby.awaitLine(STANDING_BY)).contains(pidOf(writer));

            long start = System.nanoTime();
            end.accept(scenario, writer);
            Stage.addToEast(scenario, 1001);
            RedisServer server = serverOf(scenario, "item:1001");
            Wait.until("the takeover", () -> server.call(client -> client.exists("item:1001")));
            Duration taken = Duration.ofNanos(System.nanoTime() - start);

            System.out.println("Takeover in " + taken.toMillis() + " ms, at a slowdown of " + slowdown());
            assertThat(taken).isLessThanOrEqualTo(limit.multipliedBy(slowdown()));
            scenario.assertEqualAfterWait();
            Stage.awaitStatus(scenario, "instep: following", pidOf(standby));
            return standby.output();
        }
    }

    /** How many processes want each processor. The limits are for a machine that has time for Instep. */
    private static long slowdown() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        return Math.max(1, (long) Math.ceil(system.getSystemLoadAverage() / system.getAvailableProcessors()));
    }

    /** The part of a writer's name that tells its process. */
    private static String pidOf(InstepProcess run) {
        return "-" + run.handle().pid() + "-";
    }
}
