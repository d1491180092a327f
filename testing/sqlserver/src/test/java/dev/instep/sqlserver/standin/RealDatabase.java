package dev.instep.sqlserver.standin;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.sqlserver.server.Address;
import dev.instep.spi.Endpoint;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/** A scratch database on a real server, whose login may create databases and back them up. */
final class RealDatabase implements Database {
    /** Longer than the source trusts an idle connection, which a restore has ended. */
    private static final long AFTER_RESTORE_MS = 6000;

    private final String name = "instep_test_" + UUID.randomUUID().toString().replace("-", "");
    private final Endpoint server;

    RealDatabase(String url) {
        server = Endpoint.parse(url, Path.of("").toAbsolutePath());
        run(
                "master",
                "CREATE DATABASE " + name,
                "ALTER DATABASE " + name + " SET ALLOW_SNAPSHOT_ISOLATION ON",
                "ALTER DATABASE " + name + " SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 2 DAYS, AUTO_CLEANUP = ON)");
    }

    @Override
    public Endpoint endpoint() {
        return at(name);
    }

    @Override
    public void table(String table, int keyColumns, String... columns) {
        String key = Stream.of(columns)
                .limit(keyColumns)
                .map(each -> each.split(" ", -1)[0])
                .collect(joining(", "));
        run(
                name,
                "CREATE TABLE " + table + " (" + String.join(", ", columns) + ", PRIMARY KEY (" + key + "))",
                "ALTER TABLE " + table + " ENABLE CHANGE_TRACKING");
    }

    @Override
    public void commit(String... statements) {
        run(name, "SET XACT_ABORT ON; BEGIN TRANSACTION; " + String.join("; ", statements) + "; COMMIT TRANSACTION");
    }

    @Override
    public void rollBack(Runnable meanwhile, String... statements) {
        try (Connection connection = connect(name)) {
            Sql.execute(connection, "BEGIN TRANSACTION; " + String.join("; ", statements));
            meanwhile.run();
            Sql.execute(connection, "ROLLBACK TRANSACTION");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void truncate(String table) {
        run(name, "TRUNCATE TABLE " + table);
    }

    @Override
    public void addColumn(String table, String column) {
        run(name, "ALTER TABLE " + table + " ADD " + column + " int NOT NULL DEFAULT 4");
    }

    @Override
    public void backUp() {
        run("master", "BACKUP DATABASE " + name + " TO DISK = 'instep_test.bak' WITH INIT");
    }

    @Override
    public void restore() {
        run(
                "master",
                alone(),
                "RESTORE DATABASE " + name + " FROM DISK = 'instep_test.bak' WITH REPLACE",
                "ALTER DATABASE " + name + " SET MULTI_USER");
        StandIn.pause(AFTER_RESTORE_MS);
    }

    @Override
    public void close() {
        run("master", alone(), "DROP DATABASE " + name);
    }

    private String alone() {
        return "ALTER DATABASE " + name + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE";
    }

    private void run(String database, String... batches) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            for (String batch : batches) {
                // The driver throws a later statement's error only when its result is reached.
                boolean more = statement.execute("SET NOCOUNT ON; " + batch);
                while (more || statement.getUpdateCount() != -1) {
                    more = statement.getMoreResults();
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Connection connect(String database) throws SQLException {
        Properties options = new Properties();
        options.putAll(Address.of(at(database)).driverOptions());
        options.setProperty("socketTimeout", "120000");
        return DriverManager.getConnection("jdbc:sqlserver://", options);
    }

    private Endpoint at(String database) {
        return new Endpoint(
                server.scheme(),
                server.user(),
                server.password(),
                server.hosts(),
                database,
                server.options(),
                server.folder());
    }
}
