package dev.instep.source.sqlserver.value;

import dev.instep.source.jdbc.ColumnCodec;
import dev.instep.spi.row.ColumnType;

/** The codec of one type. Scans, reads and polls all select through it, so a value has one rendering. */
public interface Value extends ColumnCodec {
    ColumnType type();

    /** Whether values that the server takes for equal can differ in their bytes: in case, or by trailing padding. */
    default boolean hasSpellings() {
        return false;
    }
}
