package dev.instep.spi.row;

import java.util.List;

/**
 * A table's layout at one moment. Two layouts are equal if rows decode the same under both.
 *
 * @param name the source's one spelling of it, however the file spells it
 * @param key the columns that identify a row: the primary key, else a unique key without nulls, else none. Different
 *     rows have different bytes in them.
 * @param uniqueKeys the other unique keys, nullable ones included
 * @param document for a collection, the {@link Cell#JSON} column that holds the whole document; else {@link
 *     #NO_DOCUMENT}
 */
public record Table(
        String name,
        List<Column> columns,
        List<Integer> key,
        List<List<Integer>> uniqueKeys,
        List<Cascade> cascades,
        int document) {
    public static final int NO_DOCUMENT = -1;

    /** The column of exactly this name, else the only one that differs from it in letter case alone, else -1. */
    public int indexOf(String column) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> alike = names.stream().filter(column::equalsIgnoreCase).toList();
        return names.indexOf(alike.size() == 1 ? alike.get(0) : column);
    }
}
