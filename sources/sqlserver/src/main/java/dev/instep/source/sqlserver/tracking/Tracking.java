package dev.instep.source.sqlserver.tracking;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.sqlserver.schema.TableName;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Asks how far change tracking has got, for the database and for tables. */
public final class Tracking {
    /** Keeps a statement about many tables well below the limit of 2,100 parameters. */
    private static final int TABLES_IN_A_STATEMENT = 100;

    private static final String NOW = """
            SELECT CHANGE_TRACKING_CURRENT_VERSION(), SYSUTCDATETIME(), r.database_guid, r.recovery_fork_guid
            FROM sys.database_recovery_status AS r WHERE r.database_id = DB_ID()""";
    private static final String TABLES = """
            SELECT s.name, t.name, t.object_id, t.modify_date, k.begin_version,
                CHANGE_TRACKING_MIN_VALID_VERSION(t.object_id)
            FROM sys.change_tracking_tables AS k
            JOIN sys.tables AS t ON t.object_id = k.object_id
            JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            WHERE k.object_id IN""";

    /** A tracked table, whose changes are complete only after {@code minValidVersion}. */
    record Tracked(Mark mark, long minValidVersion) {}

    private Tracking() {}

    /** The database's position, without marks. */
    public static TrackingPosition now(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(NOW);
                ResultSet result = statement.executeQuery()) {
            if (!result.next()) {
                throw new RefusedException(
                        "The login cannot see the database in sys.database_recovery_status, so a restore would go unnoticed.",
                        "Run in master: GRANT VIEW ANY DATABASE TO "
                                + TableName.quote(Sql.value(connection, "SELECT SUSER_SNAME()")) + ";");
            }
            long version = result.getLong(1);
            if (result.wasNull()) {
                throw new RefusedException(
                        "The database has change tracking off.", "Run 'instep check' for the statement that cures it.");
            }
            long readAt = micros(result, 2);
            return new TrackingPosition(result.getString(3) + "/" + result.getString(4), version, readAt, Map.of());
        }
    }

    /** A position from which to follow these tables. */
    public static TrackingPosition start(Connection connection, List<Table> tables) throws SQLException {
        TrackingPosition now = now(connection);
        Map<String, Mark> marks = new HashMap<>();
        for (Map.Entry<String, Tracked> table :
                tables(connection, tables.stream().map(Table::name).toList()).entrySet()) {
            marks.put(table.getKey(), markAt(now, connection, table.getKey(), table.getValue()));
        }
        return now.with(marks);
    }

    /** Leaves out a table that is gone, untracked or closed to the account. */
    static Map<String, Tracked> tables(Connection connection, List<String> names) throws SQLException {
        Map<String, Tracked> tables = new HashMap<>();
        for (List<String> some : inStatements(names)) {
            String ids = some.stream().map(name -> "OBJECT_ID(?)").collect(joining(", ", " (", ")"));
            try (PreparedStatement statement = connection.prepareStatement(TABLES + ids)) {
                for (int i = 0; i < some.size(); i++) {
                    statement.setString(i + 1, TableName.parse(some.get(i)).quoted());
                }
                try (ResultSet result = statement.executeQuery()) {
                    while (result.next()) {
                        String name = new TableName(result.getString(1), result.getString(2)).spelled();
                        Mark mark = new Mark(result.getLong(3), micros(result, 4), result.getLong(5), false);
                        long minValidVersion = result.getLong(6);
                        if (!result.wasNull()) {
                            tables.put(name, new Tracked(mark, minValidVersion));
                        }
                    }
                }
            }
        }
        return tables;
    }

    static Mark markAt(TrackingPosition now, Connection connection, String table, Tracked tracked) throws SQLException {
        return tracked.mark().withExposed(tracked.mark().beginVersion() >= now.version() && hasRows(connection, table));
    }

    static boolean hasRows(Connection connection, String table) throws SQLException {
        return !Sql.rows(
                        connection,
                        "SELECT TOP (1) 1 FROM " + TableName.parse(table).quoted())
                .isEmpty();
    }

    static <T> List<List<T>> inStatements(List<T> tables) {
        return IntStream.iterate(0, at -> at < tables.size(), at -> at + TABLES_IN_A_STATEMENT)
                .mapToObj(at -> tables.subList(at, Math.min(tables.size(), at + TABLES_IN_A_STATEMENT)))
                .toList();
    }

    private static long micros(ResultSet result, int index) throws SQLException {
        return ChronoUnit.MICROS.between(
                Instant.EPOCH, result.getObject(index, LocalDateTime.class).toInstant(ZoneOffset.UTC));
    }
}
