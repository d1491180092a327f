package dev.instep.spi.source;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Table;
import java.util.List;

/**
 * The cells wanted of a table's rows. Every other cell is {@link Cell#ABSENT}, and need not be decoded.
 *
 * @param columns the wanted columns, ascending, the key among them
 */
public record Selection(Table table, List<Integer> columns) {}
