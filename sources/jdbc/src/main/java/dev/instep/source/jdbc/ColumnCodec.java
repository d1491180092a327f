package dev.instep.source.jdbc;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Carries one column's values out of a query, and back into one. */
public interface ColumnCodec {
    /** The expression to select for the quoted column. */
    default String select(String column) {
        return column;
    }

    /** Writes the value of {@link #select} in its one rendering, and gives its kind. */
    Cell read(ResultSet result, int index, ByteSink out) throws SQLException;

    /**
     * A cell that is not null as an SQL constant, or null if the column could not hold it. The cell may come from a
     * user: it is checked or encoded, never pasted.
     */
    @Nullable
    String literal(Row row, int column);

    /** The condition that the quoted column holds a {@link #literal}. */
    default String equal(String column, String literal) {
        return column + " = " + literal;
    }

    /** Whether {@code column IN (literals)} finds the same rows as {@link #equal} does. */
    default boolean inLists() {
        return true;
    }

    /** The condition that the quoted column sorts after a {@link #literal}. */
    default String after(String column, String literal) {
        return column + " > " + literal;
    }
}
