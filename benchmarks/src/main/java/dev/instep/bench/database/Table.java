package dev.instep.bench.database;

import java.util.List;

/** A table whose first {@code keyWidth} columns are its primary key. Each column is a name, a space and an SQL type. */
public record Table(String name, int keyWidth, List<String> columns) {
    public List<String> columnNames() {
        return columns.stream()
                .map(column -> column.substring(0, column.indexOf(' ')))
                .toList();
    }

    public List<String> keyNames() {
        return columnNames().subList(0, keyWidth);
    }
}
