package dev.instep.spi.source;

import dev.instep.spi.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the database's key order.
 *
 * @param next where the scan goes on, in a form that can be stored; null at the table's end
 */
public record Chunk(List<Row> rows, @Nullable String next) {
    /** A chunk ends early once its rows weigh this much. */
    public static final int MAX_BYTES = 4 << 20;
}
