package dev.instep.engine.filter;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Table;
import java.util.List;

/** A parsed condition. */
public final class Where {
    private Where() {}

    /** Reads SQL, or refuses it with the cause. */
    public static Where parse(String sql) {
        throw new RefusedException("'where' is not supported yet.", "Remove it.");
    }

    /** The names of the columns that it reads. */
    public List<String> fields() {
        return List.of();
    }

    /**
     * Binds it to a table, or refuses a comparison that could never be meant.
     *
     * @param columns finds a column by name, and refuses an unknown one
     */
    public RowFilter compile(Table table, java.util.function.ToIntFunction<String> columns) {
        throw new IllegalStateException();
    }
}
