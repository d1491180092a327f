package dev.instep.target.sql.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import java.util.ArrayList;
import java.util.List;

/** Gathers rows or keys into as few statements as the server takes well. */
public final class Bulk {
    /** A statement takes no further row beyond this. */
    public static final int USUAL_BYTES = 128 << 10;
    /** Longer lists cost MySQL more for each key, and at last make planners leave the index. */
    public static final int KEYS_IN_A_LIST = 400;

    private final List<String> statements = new ArrayList<>();
    private final ByteSink sql = new ByteSink();
    private final String opening;
    private final byte[] separator;
    private final String closing;
    private final int maxItems;
    private int items;

    public Bulk(String opening, String separator, String closing, int maxItems) {
        this.opening = opening;
        this.separator = separator.getBytes(UTF_8);
        this.closing = closing;
        this.maxItems = maxItems;
    }

    /** For rows in brackets that replace those with the same key. The key's columns come in the order of all. */
    public static Bulk upserts(Database database, String table, List<String> columns, List<String> key) {
        List<String> others =
                columns.stream().filter(name -> !key.contains(name)).toList();
        return new Bulk(
                "INSERT INTO " + database.table(table) + " (" + database.list(columns) + ") VALUES ",
                ",",
                database.overwriting(key, others),
                Integer.MAX_VALUE);
    }

    /** Where to write the next item. */
    public ByteSink next() {
        if (items == maxItems || sql.size() >= USUAL_BYTES) {
            end();
        }
        if (items++ == 0) {
            sql.writeUtf8(opening);
        } else {
            sql.write(separator);
        }
        return sql;
    }

    /** Adds a row of constants and expressions. */
    public Bulk row(String... values) {
        next().writeUtf8("(" + String.join(",", values) + ")");
        return this;
    }

    public List<String> statements() {
        end();
        return statements;
    }

    private void end() {
        if (items > 0) {
            sql.writeUtf8(closing);
            statements.add(new String(sql.array(), 0, sql.size(), UTF_8));
            sql.clear();
            items = 0;
        }
    }
}
