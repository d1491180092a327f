package dev.instep.acceptance.harness;

import dev.instep.kit.MySqlServer;
import dev.instep.kit.MySqlServer.Flavour;
import org.junit.jupiter.api.AfterEach;

/** Gives a test a scenario with some rows, and closes it afterwards. The audit is off, so that it cannot hide a fault. */
public abstract class MySqlScenarios {
    protected static final int ROWS = 50;

    protected Scenario scenario;
    protected MySql database;

    protected void open(Flavour flavour) {
        open(MySql.on(flavour));
    }

    protected void open(MySql opened) {
        database = opened;
        scenario = Scenario.of(opened).settings("audit: 0");
        opened.commit(Writers.items(ROWS));
    }

    /** On a server of the test's own. */
    protected void openAlone(Flavour flavour, String... options) {
        MySqlServer server = MySqlServer.start(flavour, options);
        open(MySql.on(server));
        scenario.own(server);
    }

    /** Runs the statements in one session, and asserts that Redis is equal once {@code wait} says so. */
    protected void assertEqualAfter(String... statements) {
        database.execute(statements);
        scenario.assertEqualAfterWait();
    }

    /** Runs the statements in one session, and waits until Redis is equal. */
    protected void awaitEqualAfter(String... statements) {
        database.execute(statements);
        scenario.awaitEqual();
    }

    @AfterEach
    protected void close() {
        if (scenario != null) {
            scenario.close();
        }
    }
}
