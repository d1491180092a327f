package dev.instep.acceptance.postgres;

import dev.instep.acceptance.harness.SqlDatabase;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.TestInfo;

/** A database on PostgreSQL. Statements run as the role that owns it. */
public final class Postgres extends SqlDatabase {
    /** The columns of {@code item} after its id. */
    public static final String COLUMNS = "shop text, qty int NOT NULL, note text";

    private volatile PostgresDatabase database;

    public Postgres(PostgresServer server) {
        database = server.createDatabase();
        execute("CREATE TABLE item (id bigint PRIMARY KEY, " + COLUMNS + ")");
    }

    /** On this JVM's shared server, whose settings must be left alone. */
    public static Postgres on(PostgresServer.Version version) {
        return new Postgres(PostgresServer.shared(version));
    }

    /** On either version, but always the same one for a test. */
    public static Postgres any(TestInfo test) {
        PostgresServer.Version[] versions = PostgresServer.Version.values();
        return on(versions[Math.floorMod(test.getDisplayName().hashCode(), versions.length)]);
    }

    public PostgresDatabase details() {
        return database;
    }

    /** From now on, writes and queries go to this promoted standby. */
    public void moveTo(PostgresServer promoted) {
        database = database.on(promoted);
    }

    @Override
    public int port() {
        return database.server().port();
    }

    @Override
    public String url(int port) {
        return database.url(port);
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = database.connect();
        // The writers deadlock often, and by default each time stands still for a second.
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET ROLE NONE; SET deadlock_timeout = 20; SET ROLE " + database.owner());
        }
        return connection;
    }

    @Override
    protected String overwriteClause() {
        return "ON CONFLICT (id) DO UPDATE SET shop = excluded.shop, qty = excluded.qty, note = excluded.note";
    }

    @Override
    public void useTextIds(List<String> ids) {
        execute(
                "DROP TABLE item",
                "CREATE EXTENSION citext",
                "CREATE TABLE item (id citext PRIMARY KEY, " + COLUMNS + ")",
                "INSERT INTO item SELECT id, 'east', 0 FROM unnest('{" + String.join(",", ids) + "}'::text[]) id");
    }

    @Override
    public List<Map<String, Object>> rows(String table) {
        List<Map<String, Object>> rows = super.rows(table);
        rows.forEach(row ->
                row.replaceAll((name, value) -> value == null || value instanceof Number ? value : value.toString()));
        return rows;
    }

    @Override
    public void close() {
        if (database.server().isRunning()) {
            database.close();
        }
    }
}
