package dev.instep.engine.filter;

import dev.instep.spi.row.Row;
import java.util.List;

/** A condition compiled for one layout of a table. Not thread-safe. */
public interface RowFilter {
    /** The columns that it reads. */
    List<Integer> columns();

    /** Whether the condition is true of the row, not false or unknown. None of its cells is absent or oversize. */
    boolean accepts(Row row);
}
