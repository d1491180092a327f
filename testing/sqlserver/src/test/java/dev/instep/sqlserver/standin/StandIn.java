package dev.instep.sqlserver.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.Endpoint;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A model of one SQL Server database, written from Microsoft's documentation. H2 holds the tables, the catalog views
 * and the tracked changes, and runs each query once {@link Translation} has put it in H2's words. Closing it fails the
 * test if any statement that it was sent is not T-SQL.
 */
public final class StandIn implements Database {
    public static final String PASSWORD = "s3cret;{pw}";
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final String name = "shop" + NAMES.incrementAndGet();
    private final Connection owner;
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final Map<String, Hook> hooks = new ConcurrentHashMap<>();
    private List<String> backup;
    private int nextObjectId = 100;
    private volatile boolean silent;

    /** Runs between a statement's execution and its answer, and may fail it. */
    public interface Hook {
        void run() throws SQLException;
    }

    public StandIn() {
        owner = StandInDriver.connectToH2(name);
        set(CatalogViews.definitions(name));
        StandInDriver.serve(name, this);
    }

    public String url() {
        return "sqlserver://instep:" + URLEncoder.encode(PASSWORD, UTF_8) + "@" + StandInDriver.HOST + "/" + name
                + "?poll_ms=20";
    }

    public String name() {
        return name;
    }

    @Override
    public Endpoint endpoint() {
        return Endpoint.parse(url(), Path.of("."));
    }

    @Override
    public synchronized void table(String table, int keyColumns, String... columns) {
        int id = nextObjectId++;
        set(CatalogViews.table(id, table, keyColumns, List.of(columns)));
        if (keyColumns > 0) {
            set(Recorder.definitions(id, table, keyColumns, List.of(columns)));
            track(table, true);
        }
    }

    @Override
    public synchronized void commit(String... statements) {
        set("BEGIN");
        set(Stream.of(statements).map(Translation::constants).toArray(String[]::new));
        set("UPDATE sys.state SET version = version + 1 WHERE @tracked", "SET @tracked = FALSE", "COMMIT");
    }

    @Override
    public synchronized void rollBack(Runnable meanwhile, String... statements) {
        set("BEGIN");
        set(Stream.of(statements).map(Translation::constants).toArray(String[]::new));
        meanwhile.run();
        set("ROLLBACK", "SET @tracked = FALSE");
    }

    /** Records no deletes, and does not move the database's version. */
    @Override
    public synchronized void truncate(String table) {
        set(
                "BEGIN",
                "DELETE FROM " + table,
                "DELETE FROM ct.t" + id(table),
                "UPDATE sys.change_tracking_tables SET begin_version = " + version() + ", min_valid_version = "
                        + version() + " WHERE object_id = " + id(table),
                "SET @tracked = FALSE",
                "COMMIT");
    }

    @Override
    public synchronized void addColumn(String table, String column) {
        set(
                "ALTER TABLE " + table + " ADD " + column + " int DEFAULT 4 NOT NULL",
                CatalogViews.column(id(table), 1000, column + " int", false),
                altered(table));
    }

    /** ENABLE or DISABLE CHANGE_TRACKING. */
    public synchronized void track(String table, boolean on) {
        set(
                "DELETE FROM ct.t" + id(table),
                altered(table),
                on
                        ? "INSERT INTO sys.change_tracking_tables VALUES (" + id(table) + ", " + version() + ", "
                                + version() + ")"
                        : "DELETE FROM sys.change_tracking_tables WHERE object_id = " + id(table));
    }

    /** As sp_rename, but leaves {@code modify_date} alone, so that only the object's id tells. */
    public synchronized void rename(String table, String to) {
        set(
                "UPDATE sys.tables SET name = '" + to + "', quoted = '[dbo].[" + to + "]' WHERE object_id = "
                        + id(table),
                "ALTER TABLE " + table + " RENAME TO " + to);
    }

    /** Retention runs out for the table's changes up to this version. */
    public synchronized void cleanUp(String table, long upTo) {
        set(
                "BEGIN",
                "DELETE FROM ct.t" + id(table) + " WHERE version <= " + upTo,
                "UPDATE sys.change_tracking_tables SET min_valid_version = " + upTo + " WHERE object_id = " + id(table),
                "COMMIT");
    }

    public void deny(String permission, String securable) {
        set("INSERT INTO sys.denied VALUES ('" + securable + "', '" + permission + "')");
    }

    @Override
    public synchronized void backUp() {
        backup = rows("SCRIPT").stream().map(row -> row.get(0)).toList();
    }

    /** Starts a new recovery fork, whose versions go on from the backup's. */
    @Override
    public synchronized void restore() {
        set("DROP ALL OBJECTS");
        set(backup.toArray(String[]::new));
        set("UPDATE sys.database_recovery_status SET recovery_fork_guid = RANDOM_UUID()");
    }

    public long version() {
        return Long.parseLong(rows("SELECT version FROM sys.state").get(0).get(0));
    }

    /** Runs H2's SQL, with which a test also sets what the catalog views show. */
    public synchronized void set(String... statements) {
        try {
            for (String statement : statements) {
                Sql.execute(owner, statement);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Asks H2 itself, past the driver and the source. */
    public synchronized List<List<String>> rows(String query) {
        try {
            return Sql.rows(owner, query);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the hook once, on the next statement that holds the text. */
    public void after(String text, Hook hook) {
        hooks.put(text, hook);
    }

    /** While silent, every statement runs into its connection's timeout. */
    public void silent(boolean now) {
        silent = now;
    }

    public List<String> heard() {
        return List.copyOf(heard);
    }

    @Override
    public void close() {
        StandInDriver.forget(name);
        set("SHUTDOWN");
        heard.forEach(Grammar::check);
    }

    boolean isSilent() {
        return silent;
    }

    void executed(String sql) throws SQLException {
        heard.add(sql);
        for (String text : List.copyOf(hooks.keySet())) {
            Hook hook = sql.contains(text) ? hooks.remove(text) : null;
            if (hook != null) {
                hook.run();
            }
        }
    }

    static void pause(long ms) {
        try {
            Thread.sleep(ms);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private int id(String table) {
        return Integer.parseInt(rows("SELECT object_id FROM sys.tables WHERE name = '" + table + "'")
                .get(0)
                .get(0));
    }

    private String altered(String table) {
        return "UPDATE sys.tables SET modify_date = DATEADD(SECOND, 1, modify_date) WHERE object_id = " + id(table);
    }
}
