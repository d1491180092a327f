package dev.instep.acceptance.mysql;

import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.sources.EverySourceCases;
import org.junit.jupiter.api.TestInfo;

class MySqlEverySourceTest extends EverySourceCases {
    @Override
    protected Database database(TestInfo test) {
        return MySql.any(test);
    }
}
