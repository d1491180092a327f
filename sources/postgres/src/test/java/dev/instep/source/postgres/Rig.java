package dev.instep.source.postgres;

import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.Recording.Change;
import dev.instep.contracts.source.Recording.Report;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.PostgresServer;
import dev.instep.source.postgres.setup.Slot;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database of one test's own, and a source on it. */
final class Rig implements AutoCloseable {
    static final String ITEM = "CREATE TABLE item (id bigint PRIMARY KEY, shop varchar(20), qty int, note text)";

    final PostgresDatabase database;
    final Source source;
    Table table;
    Position start;

    Rig(PostgresServer server, String... statements) {
        database = server.createDatabase();
        database.execute(statements);
        source = open(database.url());
    }

    Rig(PostgresServer.Version version, String... statements) {
        this(PostgresServer.shared(version), statements);
    }

    static Source open(String url) {
        return new PostgresProvider().open(Endpoint.parse(url, Path.of(".")), "test");
    }

    /** Publishes {@code item} as it is now, from the log's end. */
    Rig prepare() {
        table = source.describe("item", List.of());
        start = source.prepare(List.of(table), null);
        return this;
    }

    Recording follow() {
        return Recording.start(source, start, Recording.subscription(table));
    }

    /** What a new reader reports from the start up to now. */
    List<Report> reports() {
        try (Recording log = follow()) {
            return log.until(source.end());
        }
    }

    List<Change> changes() {
        return reports().stream().map(Change.class::cast).toList();
    }

    List<Row> scan(int chunkRows) {
        List<Row> rows = new ArrayList<>();
        String cursor = null;
        do {
            Chunk chunk = source.scan(Recording.whole(table), cursor, chunkRows);
            rows.addAll(chunk.rows());
            cursor = chunk.next();
        } while (cursor != null);
        return rows;
    }

    List<Problem> check() {
        return source.check(List.of(source.describe("item", List.of())));
    }

    String slotName() {
        return Slot.nameFor("test", database.name());
    }

    /** A column of the slot's row in pg_replication_slots, or an expression over them. */
    String slot(String expression) {
        return database.queryValue(
                "SELECT " + expression + " FROM pg_replication_slots WHERE slot_name = '" + slotName() + "'");
    }

    /** An open transaction that has run the statement. */
    Connection begin(String sql) throws SQLException {
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }

    @Override
    public void close() {
        source.close();
        if (database.server().isRunning()) {
            database.close();
        }
    }
}
