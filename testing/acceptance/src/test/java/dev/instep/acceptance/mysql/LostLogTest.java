package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.kit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Order(1)
class LostLogTest extends MySqlScenarios {
    private static final String[] GTID = {"--gtid-mode=ON", "--enforce-gtid-consistency=ON"};

    @ParameterizedTest
    @CsvSource({
        "MYSQL_80, false, RESET MASTER",
        "MYSQL_9, true, RESET BINARY LOGS AND GTIDS",
        "MARIADB, false, RESET MASTER"
    })
    void f09APurgedOrResetLogLeadsToARepair(Flavour flavour, boolean gtid, String reset) {
        openAlone(flavour, gtid ? GTID : new String[0]);
        database.execute(reset);
        database.commit(new Edit.Add(1, 1));
        scenario.once().exits(0);

        // The new log grows past the saved position, under the same file name.
        database.execute("DELETE FROM item WHERE id < 10", reset);
        IntStream.range(10, 30).forEach(id -> database.commit(new Edit.Add(id, 1)));
        scenario.once().exits(0, Log.REPAIRING);
        scenario.assertEqual();

        database.execute(
                "DELETE FROM item WHERE id < 20", "UPDATE item SET shop = 'moved' WHERE id > 40", "FLUSH BINARY LOGS");
        // A server keeps a file for as long as a reader or its own recovery needs it.
        Wait.until("the purge", () -> {
            List<List<String>> logs = database.query("SHOW BINARY LOGS");
            database.execute(
                    "PURGE BINARY LOGS TO '" + logs.get(logs.size() - 1).get(0) + "'");
            return logs.size() == 1;
        });
        InstepProcess run = scenario.load();
        assertThat(run.output()).contains(Log.REPAIRING);

        assertEqualAfter(
                "SET sql_log_bin = 0",
                "DELETE FROM item WHERE id < 30",
                "SET sql_log_bin = 1",
                reset,
                "UPDATE item SET qty = 0");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_84", "MARIADB"})
    void f13AFailoverWithGtidsResumesExactlyAndOneThatLosesACommitIsRepaired(Flavour flavour) {
        String[] options = flavour == MARIADB ? new String[0] : GTID;
        openAlone(flavour, options);
        MySqlServer first = database.server();
        MySqlServer second = replicaOf(first, options);
        MySqlServer third = replicaOf(second, options);
        FaultProxy address = scenario.proxySource();
        InstepProcess run = scenario.load();

        try (Writers writers = Writers.random(database, ROWS)) {
            writeInAnotherDomain(101);
            writers.awaitCommits(50);
            promote(second, address);
            writeInAnotherDomain(102);
            writers.awaitCommits(50);
        }
        scenario.assertEqualAfterWait();
        Log.assertNoRepair(run);

        third.awaitCaughtUpWith(second);
        third.execute("STOP REPLICA");
        awaitEqualAfter("INSERT INTO item VALUES (200, 'lost', 1, 'the replica never gets this')");
        second.kill();
        database.moveTo(third);
        // Its own commits take the numbers that the lost one had.
        IntStream.range(300, 305).forEach(id -> database.commit(new Edit.Put(id, "east", 1, null)));
        address.retarget(third.port());

        scenario.assertEqualAfterWait();
        assertThat(run.output()).contains(Log.REPAIRING);
    }

    @Test
    void f13AFailoverWithoutGtidsIsRepaired() {
        openAlone(MYSQL_80);
        MySqlServer replica = replicaOf(database.server());
        FaultProxy address = scenario.proxySource();
        InstepProcess run = scenario.load();

        try (Writers writers = Writers.random(database, ROWS)) {
            writers.awaitCommits(50);
            promote(replica, address);
            writers.awaitCommits(50);
        }

        scenario.assertEqualAfterWait();
        assertThat(run.output()).contains(Log.REPAIRING);
    }

    @Test
    void writesThatTheLogLackedWhileItWasRefusedAreRepaired() {
        String replicatesUnlogged = "--skip-log-slave-updates";
        openAlone(MARIADB, replicatesUnlogged);
        MySqlServer server = database.server();
        InstepProcess run = scenario.load();

        server.restartWith("--skip-log-bin");
        run.awaitLine("log_bin=OFF");
        database.execute("DELETE FROM item WHERE id < 10");
        // Another process must know of it too.
        assertThat(run.terminate()).isZero();
        scenario.once().exits(2, "log_bin=OFF", "verify --repair");
        server.restartWith(replicatesUnlogged);
        run = scenario.load();
        assertThat(run.output()).contains(Log.REPAIRING);

        // A switchover makes it a replica, and leaves Instep's connection open.
        MySqlServer promoted = replicaOf(server);
        promoted.awaitCaughtUpWith(server);
        promoted.execute("STOP REPLICA");
        server.replicateFrom(promoted);
        promoted.execute("DELETE FROM " + database.details().name() + ".item WHERE id BETWEEN 10 AND 19");
        server.awaitCaughtUpWith(promoted);
        run.awaitLine("log_slave_updates=OFF");
        server.execute("STOP REPLICA");
        scenario.awaitEqual();
    }

    private MySqlServer replicaOf(MySqlServer primary, String... options) {
        MySqlServer replica = scenario.own(MySqlServer.start(primary.flavour(), options));
        replica.replicateFrom(primary);
        return replica;
    }

    /** Loses no commit. Instep is cut off first, so it has some to fetch from the replica. */
    private void promote(MySqlServer replica, FaultProxy address) {
        MySqlServer primary = database.server();
        address.refuse();
        try (Connection connection = primary.connect();
                Statement statement = connection.createStatement()) {
            database.execute("INSERT INTO item VALUES (150, 'late', 1, 'only the replica can tell of this')");
            statement.execute("FLUSH TABLES WITH READ LOCK");
            replica.awaitCaughtUpWith(primary);
            replica.execute("STOP REPLICA");
            primary.kill();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        database.moveTo(replica);
        address.retarget(replica.port());
        address.resume();
    }

    private void writeInAnotherDomain(int id) {
        if (database.server().flavour() == MARIADB) {
            database.execute("SET gtid_domain_id = 7", "INSERT INTO item VALUES (" + id + ", 'seven', 1, NULL)");
        }
    }
}
