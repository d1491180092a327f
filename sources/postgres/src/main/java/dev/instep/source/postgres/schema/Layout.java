package dev.instep.source.postgres.schema;

import dev.instep.spi.row.Table;
import java.util.List;
import java.util.Set;

/**
 * A table, with what only this source needs to know of it.
 *
 * @param types the identifier of each column's type
 * @param generated the generated columns, which the log may leave out
 */
public record Layout(Table table, TableName name, String oid, List<Integer> types, Set<Integer> generated) {
    public List<String> keyNames() {
        return table.key().stream()
                .map(column -> table.columns().get(column).name())
                .toList();
    }
}
