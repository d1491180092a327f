package dev.instep.source.sqlserver.schema;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.source.sqlserver.value.SqlType;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads tables' layouts from the catalog views, which show an account only the tables that it has a right on. */
public final class Catalog {
    private static final String TABLES = """
            SELECT s.name, t.name FROM sys.tables AS t
            JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            WHERE t.is_ms_shipped = 0""";

    // Type ids from 256 on are aliases, which stand for their base type, and CLR types, which have none.
    private static final String COLUMNS = """
            SELECT c.name, c.is_nullable,
                CASE WHEN c.encryption_type IS NOT NULL THEN 'varbinary'
                    WHEN c.user_type_id >= 256 THEN TYPE_NAME(c.system_type_id)
                    ELSE TYPE_NAME(c.user_type_id) END,
                c.max_length, c.precision, c.scale, c.collation_name
            FROM sys.columns AS c
            WHERE c.object_id = OBJECT_ID(?) AND c.is_hidden = 0
            ORDER BY c.column_id""";
    private static final String KEYS = """
            SELECT i.index_id, i.is_primary_key, c.name FROM sys.indexes AS i
            JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.object_id = OBJECT_ID(?) AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0
                AND k.key_ordinal > 0
            ORDER BY i.index_id, k.key_ordinal""";
    private static final String ROWS = """
            SELECT COALESCE(SUM(p.[rows]), 0) FROM sys.partitions AS p
            WHERE p.object_id = OBJECT_ID(?) AND p.index_id IN (0, 1)""";

    private final ConnectionPool pool;

    public Catalog(ConnectionPool pool) {
        this.pool = pool;
    }

    public List<String> tableNames() {
        return pool.use(connection -> Sql.rows(connection, TABLES)).stream()
                .map(row -> new TableName(row.get(0), row.get(1)).spelled())
                .toList();
    }

    public long estimateRows(Table table) {
        String quoted = TableName.parse(table.name()).quoted();
        return Long.parseLong(pool.use(connection -> Sql.value(connection, ROWS, quoted)));
    }

    public Table describe(String name) {
        String quoted = TableName.parse(name).quoted();
        return pool.use(connection -> {
            List<List<String>> found = Sql.rows(connection, TABLES + " AND t.object_id = OBJECT_ID(?)", quoted);
            if (found.isEmpty()) {
                throw new RefusedException(
                        "There is no table '" + name + "', or the account has no right on it.",
                        "Correct the name (a view cannot be followed), or run: GRANT SELECT, VIEW CHANGE TRACKING ON "
                                + quoted + " TO "
                                + TableName.quote(Sql.value(connection, "SELECT USER_NAME()")) + ";");
            }
            return layout(
                    connection, new TableName(found.get(0).get(0), found.get(0).get(1)));
        });
    }

    private static Table layout(Connection connection, TableName name) throws SQLException {
        List<Column> columns = Sql.rows(connection, COLUMNS, name.quoted()).stream()
                .map(Catalog::column)
                .toList();
        List<String> names = columns.stream().map(Column::name).toList();
        List<Integer> key = new ArrayList<>();
        Map<String, List<Integer>> others = new LinkedHashMap<>();
        for (List<String> part : Sql.rows(connection, KEYS, name.quoted())) {
            List<Integer> index =
                    part.get(1).equals("1") ? key : others.computeIfAbsent(part.get(0), id -> new ArrayList<>());
            index.add(names.indexOf(part.get(2)));
        }
        if (key.isEmpty() || key.contains(-1)) {
            throw new RefusedException(
                    "The table " + name.spelled()
                            + " has no primary key of visible columns, which change tracking needs.",
                    "Run: ALTER TABLE " + name.quoted() + " ADD PRIMARY KEY (its identifying columns);");
        }
        for (int part : key) {
            Column column = columns.get(part);
            if (!SqlType.parse(column.sourceType()).value().inLists()) {
                throw new RefusedException(
                        "The key of " + name.spelled() + " has the column " + column.name() + " of type "
                                + column.sourceType() + ", by which Instep cannot page.",
                        "Give the table a primary key of numbers, text, bytes or times.");
            }
        }
        List<List<Integer>> unique = others.values().stream()
                .filter(index -> !index.contains(-1) && !index.equals(key))
                .distinct()
                .toList();
        // Rows that a foreign key's cascade changes are tracked like any others.
        return new Table(name.spelled(), columns, key, unique, List.of(), Table.NO_DOCUMENT);
    }

    private static Column column(List<String> row) {
        SqlType type = SqlType.of(
                row.get(2),
                Integer.parseInt(row.get(3)),
                Integer.parseInt(row.get(4)),
                Integer.parseInt(row.get(5)),
                row.get(6));
        return new Column(row.get(0), type.value().type(), row.get(1).equals("1"), type.text());
    }
}
