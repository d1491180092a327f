package dev.instep.target.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.contracts.target.Samples;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.Sql;
import dev.instep.kit.Wait;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MySqlContractTest extends SqlContract {
    private static MySqlDatabase database;

    @BeforeAll
    static void createDatabase() {
        database = MySqlServer.shared(MySqlServer.Flavour.obtainable()).createDatabase();
        database.execute(
                "GRANT INSERT, UPDATE, DELETE, CREATE, ALTER ON " + database.name() + ".* TO " + database.account());
    }

    @Override
    String url() {
        return database.url();
    }

    @Override
    Sql sql() {
        return database;
    }

    @Override
    String sample() {
        return "format-1-mysql.sql";
    }

    @Test
    void aCommitThatADeadlockUndoesStoresNoPosition() throws SQLException {
        Space ledger = Samples.bookkeeping(Shape.VALUE);
        Target target = writer();
        Samples.write(target, ledger, Samples.entries(ledger, 200, 1));
        Samples.save(target, "1", "owns");

        try (Connection connection = database.connect();
                Statement other = connection.createStatement()) {
            // InnoDB undoes the transaction that has changed less.
            other.execute("START TRANSACTION");
            other.execute("UPDATE instep_bookkeeping SET value = 'other'");
            target.send(new Commit(
                    List.of(new Writes(ledger, List.of(Samples.entry(ledger, 99, 0, 2)))),
                    Map.of("position", "2"),
                    null));
            Wait.until(
                    "the commit to reach the locked row",
                    () -> !database.query("SELECT 1 FROM information_schema.PROCESSLIST"
                                    + " WHERE DB = DATABASE() AND INFO LIKE 'INSERT INTO `instep_bookkeeping`%'")
                            .isEmpty());
            other.execute("SELECT fence FROM instep_lease FOR UPDATE");
            other.execute("ROLLBACK");
        }

        assertThatThrownBy(target::confirm).isInstanceOf(UnavailableException.class);
        assertThat(open().state().fields()).containsEntry("position", "1");
    }
}
