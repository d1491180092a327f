package dev.instep.simulation.source;

import dev.instep.simulation.chance.Dice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes to the database at random. */
public final class Application {
    private final Database database;
    private final Dice dice;
    private final List<String> tables;
    private final int ids;
    private final double minimalImages;

    /**
     * Makes one that has written nothing yet.
     *
     * @param tables those that it writes to; one that is named twice is written to twice as often
     * @param minimalImages the share of transactions whose rows are logged in part
     */
    public Application(Database database, Dice dice, List<String> tables, double minimalImages) {
        this.database = database;
        this.dice = dice;
        this.tables = tables;
        this.ids = dice.oneOf(2, 3, 4, 6, 12);
        this.minimalImages = minimalImages;
    }

    public void fill() {
        Transaction transaction = new Transaction(database, false);
        for (String table : database.end().tables.keySet()) {
            for (int rows = tables.contains(table) ? dice.below(3 * ids) : 0; rows > 0; rows--) {
                insert(transaction, table);
            }
        }
        commitVisibly(transaction);
    }

    public void write() {
        database.commit(transaction());
    }

    /** Writes with {@code binlog_format=STATEMENT}. */
    public void writeAsStatements() {
        Transaction transaction = transaction();
        transaction.unlogged.addAll(transaction.events);
        transaction.events.replaceAll(event -> new Event.Statement(event.table(), false));
        database.commit(transaction);
    }

    /** Writes with {@code sql_log_bin=0}. */
    public void writeUnlogged() {
        Transaction transaction = transaction();
        transaction.unlogged.addAll(transaction.events);
        transaction.events.clear();
        commitVisibly(transaction);
    }

    /** Empties a table, unless a foreign key refers to it. */
    public void truncate() {
        Transaction transaction = new Transaction(database, false);
        Layout layout = transaction.tables.get(dice.from(tables)).layout;
        if (transaction.tables.values().stream()
                .flatMap(table -> table.layout.foreignKeys().stream())
                .noneMatch(key -> key.parent().equals(layout.name()))) {
            transaction.replace(layout, List.of(), false);
            commitVisibly(transaction);
        }
    }

    /** Adds a column with a default, drops it, or reorders the columns. */
    public void alter() {
        Transaction transaction = new Transaction(database, false);
        Contents table = transaction.tables.get(dice.from(tables));
        List<String> columns = new ArrayList<>(table.layout.columns());
        if (dice.chance(0.3)) {
            Collections.rotate(columns, dice.below(2));
        } else if (!columns.remove(Schema.EXTRA)) {
            columns.add(dice.below(columns.size()), Schema.EXTRA);
        }
        Object fallback = dice.below(9);
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Map<String, Object> row : table.rows()) {
            Map<String, Object> altered = new LinkedHashMap<>();
            columns.forEach(column -> altered.put(column, row.getOrDefault(column, fallback)));
            rows.add(altered);
        }
        transaction.replace(table.layout.with(columns), rows, true);
        commitVisibly(transaction);
    }

    /** Deletes every row, one at a time. */
    public void deleteAll() {
        Transaction transaction = new Transaction(database, false);
        while (transaction.tables.values().stream().anyMatch(table -> !table.byKey.isEmpty())) {
            String table = dice.from(transaction.tables.keySet());
            if (!transaction.tables.get(table).byKey.isEmpty()) {
                transaction.attempt(
                        table, dice.from(transaction.tables.get(table).rows()), null);
            }
        }
        commitVisibly(transaction);
    }

    private void commitVisibly(Transaction transaction) {
        database.commit(transaction);
        database.reveal(database.end());
    }

    private Transaction transaction() {
        Transaction transaction = new Transaction(database, dice.chance(minimalImages));
        for (int left = dice.chance(0.08) ? 5 + dice.below(12) : 1 + dice.below(3); left > 0; left--) {
            String table = dice.from(tables);
            Contents contents = transaction.tables.get(table);
            int kind = dice.below(12);
            if (kind < 5 || contents.byKey.isEmpty()) {
                insert(transaction, table);
            } else if (kind < 7) {
                transaction.attempt(table, dice.from(contents.rows()), null);
            } else if (kind < 8 && !contents.layout.unique().isEmpty()) {
                swap(transaction, contents);
            } else {
                Map<String, Object> row = dice.from(contents.rows());
                transaction.attempt(table, row, vary(transaction, contents.layout, row, 0.3));
            }
        }
        return transaction;
    }

    private void insert(Transaction transaction, String table) {
        transaction.attempt(table, null, vary(transaction, transaction.tables.get(table).layout, Map.of(), 1));
    }

    /** Two rows exchange their unique values, by way of null. */
    private void swap(Transaction transaction, Contents table) {
        String column = dice.from(table.layout.unique());
        Map<String, Object> one = dice.from(table.rows());
        Map<String, Object> other = dice.from(table.rows());
        set(transaction, table, one, column, null);
        set(transaction, table, other, column, one.get(column));
        set(transaction, table, one, column, other.get(column));
    }

    private static void set(
            Transaction transaction, Contents table, Map<String, Object> row, String column, Object value) {
        Map<String, Object> before =
                transaction.tables.get(table.layout.name()).byKey.get(table.keyOf(row));
        Map<String, Object> after = new LinkedHashMap<>(before);
        after.put(column, value);
        transaction.attempt(table.layout.name(), before, after);
    }

    private Map<String, Object> vary(Transaction transaction, Layout layout, Map<String, Object> row, double share) {
        Map<String, Object> varied = new LinkedHashMap<>(row);
        for (String column : layout.columns()) {
            if (dice.chance(share)) {
                boolean isNull = !layout.key().contains(column) && dice.chance(0.12);
                varied.put(column, isNull ? null : Schema.value(dice, column, ids));
            }
        }
        for (ForeignKey key : layout.foreignKeys()) {
            Collection<Map<String, Object>> parents =
                    transaction.tables.get(key.parent()).rows();
            if (!parents.isEmpty() && dice.chance(share * 0.8)) {
                List<Object> values = Cells.of(dice.from(parents), key.parentColumns());
                for (int i = 0; i < values.size(); i++) {
                    varied.put(key.columns().get(i), values.get(i));
                }
            }
        }
        return varied;
    }
}
