package dev.instep.engine.filter;

import dev.instep.spi.row.ColumnType;

/** The values that can be compared with each other. */
enum Domain {
    /** Null, and nested values: nothing compares with them. */
    NONE,
    NUMBER,
    /** A document's boolean. In a typed column a boolean is the number 0 or 1. */
    BOOLEAN,
    TEXT,
    BINARY,
    /** A date, with or without a time. */
    MOMENT,
    TIME;

    /** The domain of all of a column's values, if they share one. */
    static Domain of(ColumnType type) {
        return switch (type) {
            case INTEGER, DECIMAL, FLOAT, BOOLEAN -> NUMBER;
            case TEXT, UUID -> TEXT;
            case BINARY -> BINARY;
            case DATE, DATETIME, INSTANT -> MOMENT;
            case TIME -> TIME;
            case JSON, ANY -> NONE;
        };
    }
}
