package dev.instep.acceptance.redis;

import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.RedisServer;

/** Standbys on one primary. */
class StandbyTest extends StandbyCases {
    @Override
    Scenario scenario() {
        return Stage.scenario();
    }

    @Override
    RedisServer serverOf(Scenario scenario, String key) {
        return scenario.redis();
    }
}
