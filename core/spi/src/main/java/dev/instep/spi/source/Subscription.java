package dev.instep.spi.source;

import dev.instep.spi.row.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table to follow in the log.
 *
 * @param oldColumns the columns wanted of a row as it was before an update or delete, ascending, the key among them
 * @param skipUntil rows of commits that this position covers may have another layout: they are neither decoded nor
 *     reported. Changes of layout among them still are.
 */
public record Subscription(
        Selection selection,
        List<Integer> oldColumns,
        @Nullable Position skipUntil) {
    public Table table() {
        return selection.table();
    }
}
