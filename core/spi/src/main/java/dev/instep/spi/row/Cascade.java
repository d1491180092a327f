package dev.instep.spi.row;

import java.util.List;

/**
 * A foreign key through which the database changes a table's rows without logging them. The engine follows the parent
 * and reads the affected rows again.
 *
 * @param columns the referring columns
 * @param parent the referred table, as {@link Table#name()} spells it
 * @param onDelete whether deleting a parent row deletes or changes its children
 * @param onUpdate whether changing the referred columns changes them
 */
public record Cascade(
        List<Integer> columns, String parent, List<String> parentColumns, boolean onDelete, boolean onUpdate) {}
