package dev.instep.sqlserver.standin;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.instep.engine.Links;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import java.util.HexFormat;

/**
 * A database of one test's own, with change tracking and snapshots on. It is on the server whose URL
 * INSTEP_TEST_SQLSERVER holds, or else on the stand-in.
 */
public interface Database extends AutoCloseable {
    static Database create() {
        String url = System.getenv("INSTEP_TEST_SQLSERVER");
        return url == null || url.isBlank() ? new StandIn() : new RealDatabase(url);
    }

    /** A text constant that keeps every character. */
    static String text(String value) {
        return value == null
                ? "NULL"
                : "CAST(0x" + HexFormat.of().formatHex(value.getBytes(UTF_16LE)) + " AS nvarchar(max))";
    }

    Endpoint endpoint();

    default Source open() {
        return Links.openSource(endpoint());
    }

    /** Makes a tracked table, keyed by its first {@code keyColumns} columns. Each is written "name type". */
    void table(String name, int keyColumns, String... columns);

    /** Runs the statements as one transaction. */
    void commit(String... statements);

    void rollBack(Runnable meanwhile, String... statements);

    void truncate(String table);

    /** Adds an int column, which is 4 in the rows that are there. */
    void addColumn(String table, String column);

    void backUp();

    void restore();

    @Override
    void close();
}
