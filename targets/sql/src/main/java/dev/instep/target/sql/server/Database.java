package dev.instep.target.sql.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.ByteSink;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A database that Instep writes to. Thread-safe. */
public abstract class Database implements ConnectionPool.Connector, AutoCloseable {
    /** The comment on each column that Instep made, and so may drop. */
    public static final String OWN_COLUMN = "Kept by Instep";

    private static final int MAX_REASON_CHARS = 300;

    private final Endpoint endpoint;
    private final int timeoutMs;
    private final ConnectionPool pool = new ConnectionPool(this);

    Database(Endpoint endpoint, int timeoutMs) {
        this.endpoint = endpoint;
        this.timeoutMs = timeoutMs;
    }

    public static Database open(Endpoint endpoint) {
        return Product.of(endpoint) == Product.POSTGRES ? Postgres.open(endpoint) : MySql.open(endpoint);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public <T extends @Nullable Object> T use(ConnectionPool.Work<T> work) {
        return pool.use(timeoutMs, work);
    }

    /** The same, for work whose time grows with a table. */
    public <T extends @Nullable Object> T usePatiently(ConnectionPool.Work<T> work) {
        return pool.use(Integer.MAX_VALUE, work);
    }

    /** Runs a read, and gives {@code otherwise} if a table of it does not exist. */
    public <T> T read(ConnectionPool.Work<T> work, Supplier<T> otherwise) {
        return use(connection -> {
                    try {
                        return Optional.of(work.run(connection));
                    } catch (SQLException e) {
                        if (isMissingTable(e)) {
                            return Optional.<T>empty();
                        }
                        throw e;
                    }
                })
                .orElseGet(otherwise);
    }

    /** The rows of a small query, as text; none if a table of it does not exist. */
    public List<List<String>> rows(String sql) {
        return read(connection -> Sql.rows(connection, sql), List::of);
    }

    /** Runs the work in a transaction. If it throws, the pool ends the connection, which undoes it. */
    public <T> T transaction(ConnectionPool.Work<T> work) {
        return use(atomic(work));
    }

    /** Runs statements in one transaction. */
    public void run(List<String> statements) {
        transaction(connection -> {
            execute(connection, statements);
            return true;
        });
    }

    /** The work of a {@link #transaction}. */
    public <T> ConnectionPool.Work<T> atomic(ConnectionPool.Work<T> work) {
        return connection -> {
            begin(connection);
            T result = work.run(connection);
            commit(connection);
            return result;
        };
    }

    void begin(Connection connection) throws SQLException {
        Sql.execute(connection, "START TRANSACTION");
    }

    void commit(Connection connection) throws SQLException {
        Sql.execute(connection, "COMMIT");
    }

    /** Runs a query that holds its values as constants, and shows each row to the reader. */
    public static void query(Connection connection, String sql, RowReader reader) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(sql);
            while (result.next()) {
                reader.read(result);
            }
        }
    }

    /** Takes a result's current row. */
    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** Runs statements in order, without a round trip for each. After a failure, later ones may have run too. */
    public abstract void execute(Connection connection, List<String> statements) throws SQLException;

    /** Runs statements that make or alter tables, one process at a time. */
    public abstract void define(Connection connection, List<String> statements) throws SQLException;

    /** As {@link #define}, after deleting all of a table's rows in the open transaction, which it commits. */
    public abstract void defineAfresh(Connection connection, String table, List<String> statements) throws SQLException;

    /** Ends a transaction that has gone silent while it locks the rows which this {@code FROM} clause finds as {@code l}. */
    public void unblock(String rows) {}

    public abstract String quote(String name);

    /** A table's quoted and qualified name. */
    public abstract String table(String name);

    /** A table's name as a source of this database takes it. */
    public abstract String spelled(String name);

    /** Whether two spellings name one column. */
    public abstract boolean sameColumn(String one, String other);

    /** Whether the server would keep all of a table's or a column's name. */
    public abstract boolean isShortEnough(String name);

    public abstract void writeText(ByteSink sql, byte[] utf8, int start, int end);

    public abstract void writeBinary(ByteSink sql, byte[] bytes, int start, int end);

    public String text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        ByteSink sql = new ByteSink();
        writeText(sql, utf8, 0, utf8.length);
        return new String(sql.array(), 0, sql.size(), UTF_8);
    }

    public String binary(byte[] bytes) {
        ByteSink sql = new ByteSink();
        writeBinary(sql, bytes, 0, bytes.length);
        return new String(sql.array(), 0, sql.size(), UTF_8);
    }

    static void writeHex(ByteSink sql, byte[] bytes, int start, int end) {
        int to = sql.extend(2 * (end - start));
        byte[] out = sql.array();
        for (int at = start; at < end; at++) {
            out[to++] = (byte) Character.forDigit(bytes[at] >> 4 & 0xF, 16);
            out[to++] = (byte) Character.forDigit(bytes[at] & 0xF, 16);
        }
    }

    public String list(List<String> columns) {
        return columns.stream().map(this::quote).collect(joining(", "));
    }

    /** What follows the rows of an {@code INSERT} so that they replace those with the same key. */
    public abstract String overwriting(List<String> key, List<String> others);

    /** The expression for the server's time in epoch milliseconds. */
    public abstract String nowMs();

    /** The longest statement that the server takes. */
    public abstract int maxStatementBytes();

    public abstract Optional<Existing> find(String table);

    /** Whether the table exists, and the account may read it. */
    public abstract boolean mayRead(String table);

    /** What keeps the account from writing these tables, and from making those that are absent. */
    public abstract List<Problem> checkRights(List<String> tables);

    public abstract boolean isMissingTable(SQLException error);

    /** Whether the server turned a value or a row down. */
    public boolean isBadData(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        return state.startsWith("22") || state.startsWith("23");
    }

    /** Whether the server turned down a statement that makes or alters a table, and would again. */
    public boolean isBadDefinition(SQLException error) {
        return isBadData(error) || String.valueOf(error.getSQLState()).matches("42.*|2B.*|0A.*");
    }

    abstract boolean isDenied(SQLException error);

    /** The statement that lets the account do all that Instep does here. */
    abstract String grant();

    /** What the error means if it is not about a write: the same as for a source. */
    abstract RuntimeException usualFailure(SQLException error);

    @Override
    public RuntimeException failure(SQLException error) {
        if (isDenied(error)) {
            return new RefusedException(endpoint + " lacks a privilege: " + reason(error), "Run: " + grant());
        }
        if (isBadData(error)) {
            return new RefusedException(
                    endpoint + " turned a write down: " + reason(error),
                    "Remove the constraint, trigger or required column that is in the way, or restart to have a column widened.");
        }
        return usualFailure(error);
    }

    /** The first line alone: the rest may show a whole row. */
    public String reason(SQLException error) {
        String line = String.valueOf(error.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("^.*\\(conn=-?\\d+\\) |^ERROR: |\\p{Cntrl}|\\.$", "");
        String password = endpoint.password();
        String safe = password == null || password.isEmpty() ? line : line.replace(password, "***");
        return safe.substring(0, Math.min(safe.length(), MAX_REASON_CHARS)) + ".";
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Gives a new connection with its session set, or discards it. */
    static Connection setUp(Connection connection, String session) throws SQLException {
        try {
            Sql.execute(connection, session);
            return connection;
        } catch (SQLException e) {
            ConnectionPool.discard(connection);
            throw e;
        }
    }
}
