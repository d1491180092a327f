package dev.instep.spi.row;

/**
 * One column of a table.
 *
 * @param sourceType the type in the source's own words, with all that decoding depends on, such as labels and the
 *     character set: a change to it is a change of layout
 */
public record Column(String name, ColumnType type, boolean nullable, String sourceType) {}
