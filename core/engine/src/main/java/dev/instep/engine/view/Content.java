package dev.instep.engine.view;

import dev.instep.spi.row.Row;
import dev.instep.spi.target.Entry;
import org.jspecify.annotations.Nullable;

/** What a view stores for a row: its JSON, its fields or its score. Not thread-safe. */
interface Content {
    /** For views that store only that the row is there. */
    Content NONE = row -> Entry.EMPTY;

    /**
     * The value; null if the row is not in the view.
     *
     * @throws UnfitRowException if the view cannot hold the row
     */
    byte @Nullable [] of(Row row);
}
