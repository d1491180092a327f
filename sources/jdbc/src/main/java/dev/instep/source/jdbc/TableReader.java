package dev.instep.source.jdbc;

import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Scans tables in key order and reads rows by value, each query on its own: no snapshot stays open. Thread-safe. */
public final class TableReader {
    private static final int MAX_REMEMBERED_SELECTIONS = 1000;
    private static final int MAX_ROWS_AHEAD = 1000;

    private final ConnectionPool pool;
    private final Dialect dialect;
    private final int timeoutMs;
    private final Map<Selection, TableQuery> queries = new ConcurrentHashMap<>();

    /** How many rows fitted a chunk last time, so that the server seldom sends rows that are thrown away. */
    private final Map<Selection, Integer> fittingRows = new ConcurrentHashMap<>();

    /** The timeout bounds the server's silence over one query. */
    public TableReader(ConnectionPool pool, Dialect dialect, int timeoutMs) {
        this.pool = pool;
        this.dialect = dialect;
        this.timeoutMs = timeoutMs;
    }

    /** As {@link Source#scan}. */
    public Chunk scan(Selection selection, @Nullable String cursor, int limit) {
        TableQuery query = query(selection);
        int asked = Math.min(limit, fittingRows.getOrDefault(selection, limit));
        String sql = query.scan(cursor, asked);
        List<Row> rows = new ArrayList<>();
        long weight = pool.use(timeoutMs, connection -> fetch(connection, query, sql, Chunk.MAX_BYTES, rows));
        if (rows.isEmpty()) {
            return new Chunk(rows, null);
        }
        fittingRows.put(selection, (int) Math.max(1, Chunk.MAX_BYTES * 9L / 10 * rows.size() / weight));
        boolean more = rows.size() == asked || weight >= Chunk.MAX_BYTES;
        return new Chunk(
                rows,
                more ? Cursor.after(rows.get(rows.size() - 1), selection.table().key()) : null);
    }

    /** As {@link Source#read}. */
    public List<Row> read(Selection selection, List<Integer> columns, List<Row> values) {
        TableQuery query = query(selection);
        List<String> reads = query.reads(columns, values);
        List<Row> rows = new ArrayList<>();
        for (String sql : reads) {
            pool.use(timeoutMs, connection -> fetch(connection, query, sql, Long.MAX_VALUE, rows));
        }
        return reads.size() < 2 ? rows : distinct(selection, rows);
    }

    /** As {@link Source#readAtMost}. */
    public Optional<List<Row>> readAtMost(Selection selection, List<Integer> columns, List<Row> values, int limit) {
        TableQuery query = query(selection);
        List<String> reads = query.reads(columns, values);
        List<Row> rows = new ArrayList<>();
        long room = Source.MAX_BOUNDED_BYTES;
        for (String sql : reads) {
            long maxBytes = room;
            room -= pool.use(
                    timeoutMs,
                    connection ->
                            fetch(connection, query, sql + " " + dialect.limitUnordered(limit + 1), maxBytes, rows));
            if (room <= 0 || rows.size() > limit) {
                return Optional.empty();
            }
        }
        return Optional.of(reads.size() < 2 ? rows : distinct(selection, rows));
    }

    private static List<Row> distinct(Selection selection, List<Row> rows) {
        // Values that differ here may be equal to the database, so two queries can find one row.
        Map<Row, Row> byKey = new LinkedHashMap<>();
        RowBuilder key = new RowBuilder();
        for (Row row : rows) {
            selection.table().key().forEach(column -> key.copy(row, column));
            byKey.put(key.build(), row);
        }
        return new ArrayList<>(byKey.values());
    }

    private TableQuery query(Selection selection) {
        if (queries.size() > MAX_REMEMBERED_SELECTIONS) {
            queries.clear();
            fittingRows.clear();
        }
        TableQuery query = queries.get(selection);
        if (query == null) {
            query = new TableQuery(dialect, selection);
            queries.put(selection, query);
        }
        return query;
    }

    /** Adds rows until they weigh {@code maxBytes}, and gives their weight. If this throws, the pool cleans up. */
    private long fetch(Connection connection, TableQuery query, String sql, long maxBytes, List<Row> rows)
            throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        dialect.stream(statement);
        ResultSet result = statement.executeQuery(sql);
        RowBuilder builder = new RowBuilder();
        long weight = 0;
        int heaviest = 1;
        while (result.next()) {
            if (weight >= maxBytes) {
                // Closing the result would read all the rest of it.
                ConnectionPool.discard(connection);
                return weight;
            }
            Row row = query.row(result, builder);
            rows.add(row);
            weight += row.weight();
            heaviest = Math.max(heaviest, row.weight());
            dialect.readAhead(result, Math.max(1, Math.min(MAX_ROWS_AHEAD, Chunk.MAX_BYTES / heaviest)));
        }
        statement.close();
        dialect.finish(connection);
        return weight;
    }
}
