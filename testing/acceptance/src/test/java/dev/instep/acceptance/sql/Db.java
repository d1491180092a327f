package dev.instep.acceptance.sql;

import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.PostgresServer;
import dev.instep.kit.Sql;
import dev.instep.kit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;

/** A database of a test's own on a shared server, whose account may follow it and write to it. */
record Db(Kind kind, Sql sql, Function<Integer, String> urls, int port, Runnable dropper) implements AutoCloseable {
    enum Kind {
        MYSQL,
        MARIADB,
        POSTGRES
    }

    static Db on(Kind kind) {
        if (kind == Kind.POSTGRES) {
            PostgresDatabase database =
                    PostgresServer.shared(PostgresServer.Version.V18).createDatabase();
            // As Instep's own role, so that each may alter the other's tables.
            Sql sql = () -> {
                Connection connection = database.administrator().connect();
                try (Statement statement = connection.createStatement()) {
                    statement.execute("SET ROLE " + database.user() + "; SET TimeZone = 'UTC'");
                }
                return connection;
            };
            return new Db(kind, sql, database::url, database.server().port(), database::close);
        }
        MySqlDatabase database = MySqlServer.shared(
                        kind == Kind.MYSQL ? MySqlServer.Flavour.MYSQL_84 : MySqlServer.Flavour.MARIADB)
                .createDatabase();
        database.execute(
                "ALTER DATABASE CHARACTER SET utf8mb4",
                "GRANT INSERT, UPDATE, DELETE, CREATE, ALTER ON " + database.name() + ".* TO " + database.account());
        return new Db(kind, database, database::url, database.server().port(), database::close);
    }

    String url() {
        return urls.apply(port);
    }

    boolean isPostgres() {
        return kind == Kind.POSTGRES;
    }

    void run(String... statements) {
        sql.execute(statements);
    }

    List<List<String>> rows(String query) {
        return sql.query(query);
    }

    String value(String query) {
        return sql.queryValue(query);
    }

    /** A transaction that has run the statement, and holds locks on just the rows that it met. */
    Connection begin(String first) throws SQLException {
        Connection connection = sql.connect();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(first);
        }
        return connection;
    }

    /** Waits until a statement that starts so waits for a lock. */
    void awaitBlocked(String start) {
        String query = isPostgres()
                ? "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
                        + " AND query"
                : "SELECT 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND INFO";
        Wait.until(start, () -> !rows(query + " LIKE '" + start + "%'").isEmpty());
    }

    /** A table's columns in order, each as its name and type. */
    List<String> columns(String table) {
        String query = isPostgres()
                ? "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '"
                        + table + "'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
                : "SELECT CONCAT(COLUMN_NAME, ' ', COLUMN_TYPE) FROM information_schema.COLUMNS"
                        + " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '" + table + "' ORDER BY ORDINAL_POSITION";
        return rows(query).stream()
                .map(row -> row.get(0).replaceAll("int\\((?!1\\))\\d+\\)", "int"))
                .toList();
    }

    @Override
    public void close() {
        dropper.run();
    }
}
