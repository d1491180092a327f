package dev.instep.source.mysql;

import dev.instep.contracts.source.SourceContract;
import dev.instep.contracts.source.SourceFixture;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.Wait;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.source.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The source contract on each kind of server. */
@ParameterizedClass
@EnumSource(Setup.class)
class MySqlContractTest extends SourceContract {
    @Parameter
    Setup setup;

    @Override
    protected SourceFixture newFixture() {
        MySqlDatabase database = setup.server().createDatabase();
        database.execute(
                "CREATE TABLE item (id BIGINT PRIMARY KEY, shop VARCHAR(20) NOT NULL, qty INT NOT NULL, note MEDIUMTEXT) CHARSET utf8mb4",
                "CREATE TABLE other LIKE item");
        return new Fixture(database);
    }

    private record Fixture(MySqlDatabase database) implements SourceFixture {
        @Override
        public Source open() {
            return Setup.open(database.url());
        }

        @Override
        public void commit(List<Write> writes) {
            transact(writes, () -> {}, true);
        }

        @Override
        public void rollBack(List<Write> writes, Runnable meanwhile) {
            transact(writes, meanwhile, false);
        }

        private void transact(List<Write> writes, Runnable meanwhile, boolean commit) {
            try (Connection connection = database.connect()) {
                connection.setAutoCommit(false);
                for (Write write : writes) {
                    if (write instanceof Insert insert) {
                        run(
                                connection,
                                "INSERT INTO " + insert.table() + " SET shop = ?, qty = ?, note = ?, id = ?",
                                insert.item());
                    } else if (write instanceof Update update) {
                        run(
                                connection,
                                "UPDATE " + update.table() + " SET shop = ?, qty = ?, note = ? WHERE id = ?",
                                update.item());
                    } else if (write instanceof Delete delete) {
                        Sql.execute(connection, "DELETE FROM " + delete.table() + " WHERE id = " + delete.id());
                    }
                }
                meanwhile.run();
                Sql.execute(connection, commit ? "COMMIT" : "ROLLBACK");
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        }

        private static void run(Connection connection, String sql, Item item) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setString(1, item.shop());
                statement.setInt(2, item.qty());
                statement.setString(3, item.note());
                statement.setLong(4, item.id());
                statement.execute();
            }
        }

        @Override
        public void truncate(String table) {
            database.execute("TRUNCATE " + table);
        }

        @Override
        public void changeLayout(String table) {
            database.execute("ALTER TABLE " + table + " MODIFY note MEDIUMTEXT AFTER id");
        }

        /** MariaDB keeps a file until it has flushed the tables that it changed. */
        @Override
        public void loseLog() {
            database.execute("FLUSH BINARY LOGS");
            List<List<String>> files = database.query("SHOW BINARY LOGS");
            Wait.until("the purge", () -> {
                database.execute(
                        "FLUSH ENGINE LOGS",
                        "PURGE BINARY LOGS TO '" + files.get(files.size() - 1).get(0) + "'");
                return database.query("SHOW BINARY LOGS").size() == 1;
            });
        }

        @Override
        public void close() {
            database.close();
        }
    }
}
