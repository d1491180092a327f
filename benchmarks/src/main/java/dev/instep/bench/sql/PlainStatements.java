package dev.instep.bench.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.instep.bench.database.Change;
import dev.instep.bench.database.SqlText;
import dev.instep.bench.database.Table;
import dev.instep.bench.workload.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A workload's backlog as the statements that a hand-written job would send, all made beforehand. Each transaction holds
 * the net effect of as many changes as one of Instep's, and no position.
 */
final class PlainStatements {
    /** As in Instep, a change counts once for each table that it writes. */
    private static final int ENTRIES_IN_A_TRANSACTION = 10_000;

    private static final int ROWS_IN_A_STATEMENT = 900;

    private final Table table;
    private final boolean counted;
    private final Map<String, List<Object>> rows = new HashMap<>();
    private final Map<String, List<Object>> puts = new LinkedHashMap<>();
    private final Map<String, List<Object>> removals = new LinkedHashMap<>();
    private final Map<Object, Integer> counts = new LinkedHashMap<>();
    private final List<List<String>> transactions = new ArrayList<>();

    /**
     * Makes the statements for the table {@code copy}.
     *
     * @param counted they also add to {@code tally}, a count by the second column
     */
    PlainStatements(Workload workload, int changes, boolean counted) {
        this.table = workload.table();
        this.counted = counted;
        for (int done = 0; done < changes; done += Workload.ROWS_PER_TRANSACTION) {
            if (done > 0 && done % (ENTRIES_IN_A_TRANSACTION / (counted ? 2 : 1)) == 0) {
                endTransaction();
            }
            workload.nextTransaction().forEach(this::apply);
        }
        apply(workload.marker());
        endTransaction();
    }

    List<List<String>> transactions() {
        return transactions;
    }

    private void apply(Change change) {
        for (List<Object> given : change.rows()) {
            String key = given.subList(0, table.keyWidth()).toString();
            List<Object> row = new ArrayList<>(
                    change.operation() == Change.Operation.INSERT ? given : requireNonNull(rows.get(key)));
            change.assignments()
                    .forEach((column, value) -> row.set(table.columnNames().indexOf(column), value));
            if (change.operation() == Change.Operation.DELETE) {
                rows.remove(key);
                puts.remove(key);
                removals.put(key, given);
            } else {
                rows.put(key, row);
                puts.put(key, row);
            }
            if (counted) {
                counts.merge(row.get(1), change.operation() == Change.Operation.DELETE ? -1 : 1, Integer::sum);
            }
        }
    }

    private void endTransaction() {
        List<String> statements = new ArrayList<>();
        add(
                statements,
                "DELETE FROM copy WHERE (" + String.join(",", table.keyNames()) + ") IN (",
                removals.values(),
                ")");
        add(
                statements,
                "INSERT INTO copy (" + String.join(",", table.columnNames()) + ") VALUES ",
                puts.values(),
                table.columnNames().stream()
                        .skip(Math.min(table.keyWidth(), table.columns().size() - 1))
                        .map(name -> name + " = VALUES(" + name + ")")
                        .collect(joining(",", " ON DUPLICATE KEY UPDATE ", "")));
        add(
                statements,
                "INSERT INTO tally VALUES ",
                counts.entrySet().stream()
                        .map(count -> List.of(count.getKey(), count.getValue()))
                        .toList(),
                " ON DUPLICATE KEY UPDATE count = count + VALUES(count)");
        transactions.add(statements);
        Stream.of(puts, removals, counts).forEach(Map::clear);
    }

    private static void add(List<String> statements, String opening, Collection<List<Object>> rows, String closing) {
        List<List<Object>> all = List.copyOf(rows);
        for (int from = 0; from < all.size(); from += ROWS_IN_A_STATEMENT) {
            statements.add(opening
                    + SqlText.tuples(all.subList(from, Math.min(all.size(), from + ROWS_IN_A_STATEMENT)))
                    + closing);
        }
    }
}
