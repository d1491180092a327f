package dev.instep.spi.row;

/** What a cell of a {@link Row} holds. */
public enum Cell {
    /** Not known: the column was not asked for, or the log left it out. Never to be read as null. */
    ABSENT,
    NULL,
    /** A JSON number. */
    NUMBER,
    /** {@code true} or {@code false}. */
    BOOLEAN,
    /** Valid UTF-8, not escaped. Also NaN and the infinities. */
    TEXT,
    /** A date, a time or both, as {@link ValueText} writes them. */
    TEMPORAL,
    /** The bytes themselves. */
    BINARY,
    /** Compact JSON. */
    JSON,
    /** A value over {@link RowBuilder#MAX_VALUE_BYTES}, whose bytes were left out. */
    OVERSIZE
}
