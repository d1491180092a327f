package dev.instep.simulation.source;

import dev.instep.spi.row.Cascade;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import java.util.List;
import java.util.Map;

/**
 * A table's definition. A row is a map from column to value, in this order of columns.
 *
 * @param unique the columns that are each a unique key
 */
public record Layout(
        String name, List<String> columns, List<String> key, List<String> unique, List<ForeignKey> foreignKeys) {

    Layout with(List<String> newColumns) {
        return new Layout(name, newColumns, key, unique, foreignKeys);
    }

    Table table() {
        List<Cascade> cascades = foreignKeys.stream()
                .filter(ForeignKey::cascades)
                .map(each -> new Cascade(
                        indexes(each.columns()),
                        each.parent(),
                        each.parentColumns(),
                        each.onDelete() != ForeignKey.Action.RESTRICT,
                        each.onUpdate() != ForeignKey.Action.RESTRICT))
                .toList();
        return new Table(
                name,
                columns.stream()
                        .map(column -> new Column(column, Schema.type(column), !key.contains(column), "simulated"))
                        .toList(),
                indexes(key),
                unique.stream().map(column -> indexes(List.of(column))).toList(),
                cascades,
                Table.NO_DOCUMENT);
    }

    private List<Integer> indexes(List<String> names) {
        return names.stream().map(columns::indexOf).toList();
    }

    /** What tells a row from all others, byte for byte. */
    public List<Object> id(Map<String, Object> row) {
        return Cells.of(row, key);
    }
}
