package dev.instep.spi.row;

/** The kinds of value that views tell apart. */
public enum ColumnType {
    INTEGER,
    DECIMAL,
    FLOAT,
    BOOLEAN,
    /** Text, labels, and every type that is given in the database's own text form. */
    TEXT,
    /** Text of the form 8-4-4-4-12, in lower case. */
    UUID,
    BINARY,
    DATE,
    TIME,
    DATETIME,
    INSTANT,
    /** Nested values: JSON, sets and arrays. */
    JSON,
    /** A field of a document, whose kind may differ from row to row. */
    ANY
}
