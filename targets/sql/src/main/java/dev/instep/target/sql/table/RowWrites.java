package dev.instep.target.sql.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.target.Entry;
import dev.instep.target.sql.server.Bulk;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Postgres;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a view's entries into multi-row statements. */
public final class RowWrites {
    /** A list of ORs is tested in full against each row that is found. */
    private static final int TERMS_IN_A_DISJUNCTION = 100;

    private static final byte[] NULL = "NULL".getBytes(US_ASCII);

    private RowWrites() {}

    public static List<String> statements(Database database, Layout layout, List<Entry> entries) {
        Search removals = new Search(database, layout, "DELETE");
        Bulk puts = Bulk.upserts(database, layout.name(), Layout.names(layout.parts()), Layout.names(layout.key()));
        for (Entry entry : KeyOrder.sorted(layout, entries)) {
            byte[] value = entry.value();
            if (value != null) {
                writeRow(puts.next(), layout.parts(), layout.cellsOf(entry), value);
            } else {
                removals.add(entry.key());
            }
        }
        List<String> statements = removals.keys.statements();
        statements.addAll(puts.statements());
        return statements;
    }

    /** A query that gives one row if the table has that of the entry's key, or for null any. */
    public static String probe(Database database, Layout layout, byte @Nullable [] key) {
        Search search = new Search(database, layout, "SELECT 1");
        if (key != null) {
            search.add(key);
        }
        List<String> byKey = search.keys.statements();
        return byKey.isEmpty()
                ? "SELECT 1 FROM " + database.table(layout.name()) + " ORDER BY "
                        + database.list(Layout.names(layout.key())) + " LIMIT 1"
                : byKey.get(0);
    }

    /** Statements that find rows by their entries' keys. */
    private static final class Search {
        private final Database database;
        private final Layout layout;
        private final boolean listed;
        private final Bulk keys;

        Search(Database database, Layout layout, String verb) {
            this.database = database;
            this.layout = layout;
            this.listed = database instanceof Postgres
                    || layout.key().stream().allMatch(part -> part.form().inLists());
            String start = verb + " FROM " + database.table(layout.name()) + " WHERE ";
            this.keys = listed
                    ? new Bulk(start + listOpening(database, layout), ",", ")", Bulk.KEYS_IN_A_LIST)
                    : new Bulk(start, " OR ", "", TERMS_IN_A_DISJUNCTION);
        }

        void add(byte[] entryKey) {
            Row key = layout.searchFor(entryKey);
            if (key != null && listed) {
                writeRow(keys.next(), layout.key(), key, Entry.EMPTY);
            } else if (key != null) {
                writeEqualities(keys.next(), database, layout.key(), key);
            }
        }
    }

    private static String listOpening(Database database, Layout layout) {
        String opening = "(" + database.list(Layout.names(layout.key())) + ") IN (";
        if (database instanceof Postgres && layout.key().size() > 1) {
            // As a table the keys are joined, not tried in turn. Its first row gives the constants their types.
            opening += layout.key().stream()
                    .map(part -> "NULL::" + part.form().type())
                    .collect(joining(",", "VALUES (", "),"));
        }
        return opening;
    }

    static void writeRow(ByteSink sql, List<Layout.Part> parts, Row row, byte[] count) {
        for (int i = 0; i < parts.size(); i++) {
            Layout.Part part = parts.get(i);
            sql.write(i == 0 ? '(' : ',');
            if (part.source() == Layout.COUNT) {
                sql.write(count);
            } else if (row.kind(part.source()) == Cell.NULL) {
                sql.write(NULL);
            } else {
                part.form().write(sql, row, part.source());
            }
        }
        sql.write(')');
    }

    private static void writeEqualities(ByteSink sql, Database database, List<Layout.Part> key, Row row) {
        for (int i = 0; i < key.size(); i++) {
            Layout.Part part = key.get(i);
            sql.writeUtf8((i == 0 ? "" : " AND ") + database.quote(part.name()) + " = ");
            part.form().write(sql, row, part.source());
        }
    }
}
