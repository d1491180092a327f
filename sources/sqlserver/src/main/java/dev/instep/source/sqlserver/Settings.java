package dev.instep.source.sqlserver;

import dev.instep.source.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * How the database is set up, and who is asking.
 *
 * @param retentionSeconds how long changes are kept; 0 if they are never cleaned up
 */
record Settings(
        String database, String user, boolean snapshots, boolean tracking, long retentionSeconds, boolean primary) {
    private static final String QUERY = """
            SELECT d.name, USER_NAME(), d.snapshot_isolation_state, c.is_auto_cleanup_on,
                c.[retention_period], c.retention_period_units,
                CAST(DATABASEPROPERTYEX(d.name, 'Updateability') AS nvarchar(128))
            FROM sys.databases AS d
            LEFT JOIN sys.change_tracking_databases AS c ON c.database_id = d.database_id
            WHERE d.name = DB_NAME()""";

    static Settings read(Connection connection) throws SQLException {
        List<String> row = Sql.rows(connection, QUERY).get(0);
        long unitSeconds = switch (row.get(5)) {
            case "1" -> 60;
            case "2" -> 3600;
            default -> 86_400;
        };
        return new Settings(
                row.get(0),
                row.get(1),
                row.get(2).equals("1"),
                !row.get(3).isEmpty(),
                row.get(3).equals("1") ? Long.parseLong(row.get(4)) * unitSeconds : 0,
                !row.get(6).equals("READ_ONLY"));
    }
}
