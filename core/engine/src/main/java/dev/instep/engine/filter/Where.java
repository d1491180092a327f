package dev.instep.engine.filter;

import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import java.util.List;
import java.util.function.ToIntFunction;

/** A parsed condition. */
public final class Where {
    private final Condition condition;
    private final List<String> fields;

    private Where(Condition condition, List<String> fields) {
        this.condition = condition;
        this.fields = fields;
    }

    /** Reads SQL, or refuses it with the cause. */
    public static Where parse(String sql) {
        SqlReader reader = new SqlReader();
        Condition condition = reader.read(sql);
        return new Where(condition, reader.fields());
    }

    /** The names of the columns that it reads. */
    public List<String> fields() {
        return fields;
    }

    /**
     * Binds it to a table, or refuses a comparison that could never be meant.
     *
     * @param columns finds a column by name, and refuses an unknown one
     */
    public RowFilter compile(Table table, ToIntFunction<String> columns) {
        return new Compiled(
                fields.stream().map(columns::applyAsInt).distinct().toList(),
                new Binder(table, columns).bind(condition));
    }

    private record Compiled(List<Integer> columns, Binder.RowTest test) implements RowFilter {
        @Override
        public boolean accepts(Row row) {
            return test.of(row) == Truth.TRUE;
        }
    }
}
