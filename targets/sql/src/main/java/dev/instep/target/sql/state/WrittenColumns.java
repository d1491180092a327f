package dev.instep.target.sql.state;

import static java.util.stream.Collectors.toMap;

import dev.instep.target.sql.server.Database;
import java.util.ArrayList;
import java.util.List;

/** The columns that a pipeline last wrote in each table. Nothing in a column that Instep did not make tells that. */
public final class WrittenColumns {
    private static final String KIND = "column";

    private final Records records;

    public WrittenColumns(Database database, String pipeline) {
        this.records = new Records(database, pipeline);
    }

    public List<String> of(String table) {
        return records.read(KIND).entrySet().stream()
                .filter(record -> record.getKey().equals(name(table, record.getValue())))
                .map(record -> record.getValue())
                .toList();
    }

    /** The statement after which the column counts as the application's. */
    public String forgetting(String table, String column) {
        return records.removal(KIND, name(table, column));
    }

    /** Stores that just these are written from now on. */
    public void store(Lease lease, String table, List<String> columns) {
        List<String> known = of(table);
        List<String> statements = new ArrayList<>();
        known.stream().filter(old -> !columns.contains(old)).forEach(old -> statements.add(forgetting(table, old)));
        statements.addAll(records.put(
                KIND,
                columns.stream()
                        .filter(column -> !known.contains(column))
                        .collect(toMap(column -> name(table, column), column -> column))));
        if (!statements.isEmpty()) {
            lease.execute(statements);
        }
    }

    private static String name(String table, String column) {
        return table + "." + column;
    }
}
