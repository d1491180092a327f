package dev.instep.sqlserver.standin;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts T-SQL's functions and constants in H2's words. The rest of a statement runs as it was sent. */
final class Translation {
    private static final DateTimeFormatter NOW =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);
    private static final Pattern CHANGES = Pattern.compile("CHANGETABLE\\(CHANGES (\\[dbo]\\.\\[\\w+]), \\?\\)");
    private static final Pattern TEXT = Pattern.compile("CAST\\(0x([0-9a-f]*) AS nvarchar\\(\\w+\\)\\)");
    private static final Pattern TYPED = Pattern.compile("(TRY_)?CAST\\(('[^']*') AS "
            + "((?:date|time|datetime|datetime2|datetimeoffset|uniqueidentifier|hierarchyid)(?:\\(7\\))?)\\)");
    private static final String[][] FUNCTIONS = {
        {"CHANGE_TRACKING_CURRENT_VERSION\\(\\)", "(SELECT version FROM sys.state, sys.change_tracking_databases)"},
        {
            "CHANGE_TRACKING_MIN_VALID_VERSION\\(([\\w.]+)\\)",
            "(SELECT m.min_valid_version FROM sys.change_tracking_tables m JOIN sys.tables n ON n.object_id = m.object_id"
                    + " WHERE m.object_id = $1 AND n.quoted NOT IN (SELECT securable FROM sys.denied))"
        },
        {"OBJECT_ID\\(\\?\\)", "(SELECT o.object_id FROM sys.tables o WHERE o.quoted = ?)"},
        {
            "HAS_PERMS_BY_NAME\\((\\?|QUOTENAME\\(DB_NAME\\(\\)\\)), '\\w+', ('[\\w ]+')\\)",
            "(SELECT 1 - COUNT(*) FROM sys.denied WHERE securable = $1 AND permission = $2)"
        },
        {"QUOTENAME\\(DB_NAME\\(\\)\\)", "DB_NAME()"},
        {"DB_NAME\\(\\)", "(SELECT name FROM sys.databases)"},
        {"DB_ID\\(\\)", "5"},
        {"(USER_NAME|SUSER_SNAME)\\(\\)", "'instep'"},
        {"TYPE_NAME\\(([\\w.]+)\\)", "(SELECT y.name FROM sys.types y WHERE y.type_id = $1)"},
        {"SERVERPROPERTY\\('ProductVersion'\\)", "(SELECT product FROM sys.state)"},
        {"SERVERPROPERTY\\('EngineEdition'\\)", "3"},
        {"DATABASEPROPERTYEX\\([\\w.]+, 'Updateability'\\)", "(SELECT updateability FROM sys.state)"},
        {"COLUMNPROPERTY\\((\\w+)\\.object_id, \\w+\\.name, 'IsDeterministic'\\)", "$1.is_deterministic"},
        {"CAST\\(SWITCHOFFSET\\(([^,]+), '\\+00:00'\\) AS datetime2\\(7\\)\\)", "CAST($1 AS timestamp(7))"},
        {" COLLATE \\w+", ""},
        {"\\(max\\)", ""},
        {"\\[dbo]\\.", ""}
    };

    private Translation() {}

    static String of(String sql, Connection h2) throws SQLException {
        String text = sql.replace("SYSUTCDATETIME()", "TIMESTAMP '" + NOW.format(Instant.now()) + "'");
        for (Matcher found = CHANGES.matcher(text); found.find(); found = CHANGES.matcher(text)) {
            text = found.replaceFirst(Matcher.quoteReplacement(changes(found.group(1), h2)));
        }
        text = TYPED.matcher(text).replaceAll(found -> typed(found, h2));
        // Text constants come last, so that nothing in them is taken for SQL.
        text = TEXT.matcher(text).replaceAll("CAST(0x$1 AS nvarchar(1))");
        for (String[] function : FUNCTIONS) {
            text = text.replaceAll(function[0], function[1]);
        }
        return constants(text);
    }

    static String constants(String sql) {
        return TEXT.matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "'" + new String(HexFormat.of().parseHex(found.group(1)), UTF_16LE).replace("'", "''") + "'"));
    }

    private static String typed(MatchResult found, Connection h2) {
        String cast = "CAST(" + found.group(2) + " AS " + CatalogViews.typeInH2(found.group(3)) + ")";
        try {
            Sql.value(h2, "SELECT " + cast);
            return cast;
        } catch (SQLException unfit) {
            return found.group(1) == null ? cast : "NULL";
        }
    }

    private static String changes(String table, Connection h2) throws SQLException {
        List<List<String>> key = Sql.rows(h2, """
                SELECT t.object_id, c.name FROM sys.tables t
                JOIN sys.change_tracking_tables k ON k.object_id = t.object_id
                JOIN sys.index_columns i ON i.object_id = t.object_id AND i.index_id = 1
                JOIN sys.columns c ON c.object_id = t.object_id AND c.column_id = i.column_id
                WHERE t.quoted = ?""", table);
        if (key.isEmpty()) {
            throw new SQLException("Change tracking is not enabled on table " + table + ".", "S0001", 22105);
        }
        return Recorder.netChanges(
                key.get(0).get(0), key.stream().map(row -> row.get(1)).collect(joining(", ")));
    }
}
