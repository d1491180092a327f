package dev.instep.engine.view;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.target.Entry;
import java.util.List;
import java.util.Set;

/**
 * A foreign key along which the database changes rows without logging them.
 *
 * @param index finds the child's rows by the parent that they refer to
 * @param columns the child's referring columns
 */
public record Reference(
        FollowedTable parent,
        List<Integer> parentColumns,
        FollowedTable child,
        List<Integer> columns,
        View index,
        boolean onDelete,
        boolean onUpdate) {

    /** A row of the child that holds just the cells with which it would refer to this parent. */
    public Row referrer(Row parentRow, RowBuilder builder) {
        for (int column = 0; column < child.table().columns().size(); column++) {
            int part = columns.indexOf(column);
            if (part < 0) {
                builder.end(Cell.ABSENT);
            } else {
                builder.copy(parentRow, parentColumns.get(part));
            }
        }
        return builder.build();
    }

    /** Whether a row of the child may refer to one of the parents that are filed under these places. */
    public boolean mayLink(Row childRow, Set<Entry> parents) {
        if (parents.isEmpty() || columns.stream().anyMatch(column -> childRow.kind(column) == Cell.ABSENT)) {
            return false;
        }
        Entry place = index.place(childRow);
        return place != null
                && (parents.contains(place)
                        || place.equals(ReferenceKey.UNFOLDED)
                        || parents.contains(ReferenceKey.UNFOLDED));
    }
}
