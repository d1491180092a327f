package dev.instep.acceptance.postgres;

import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.sources.KillCases;
import org.junit.jupiter.api.TestInfo;

class PostgresKillTest extends KillCases {
    @Override
    protected Database database(TestInfo test) {
        return Postgres.any(test);
    }
}
