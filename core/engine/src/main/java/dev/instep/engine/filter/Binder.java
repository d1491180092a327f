package dev.instep.engine.filter;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Turns a condition into a test of one table's rows. */
final class Binder {
    private final Table table;
    private final ToIntFunction<String> columns;

    interface RowTest {
        Truth of(Row row);
    }

    /** A column, with the one value through which its cells are read. */
    private record Operand(int index, Column column, Value value) {
        Value of(Row row) {
            return value.read(row, index, column.type());
        }

        void require(String use, String cure, ColumnType... types) {
            if (column.type() != ColumnType.ANY && !List.of(types).contains(column.type())) {
                throw new RefusedException("'where' uses " + describe(column) + " " + use + ".", cure);
            }
        }
    }

    Binder(Table table, ToIntFunction<String> columns) {
        this.table = table;
        this.columns = columns;
    }

    static String describe(Column column) {
        return "the column '" + column.name() + "' (" + column.sourceType() + ")";
    }

    RowTest bind(Condition condition) {
        if (condition instanceof Condition.Junction junction) {
            return junction(junction);
        }
        if (condition instanceof Condition.Not not) {
            RowTest inner = bind(not.inner());
            return row -> inner.of(row).not();
        }
        if (condition instanceof Condition.Is is) {
            RowTest inner = bind(is.inner());
            return row -> Truth.of(inner.of(row) == is.truth());
        }
        if (condition instanceof Condition.Flag flag) {
            Operand operand = operand(flag.field());
            operand.require("as true or false", "Compare it with a value.", ColumnType.BOOLEAN, ColumnType.INTEGER);
            return row -> operand.of(row).truth();
        }
        if (condition instanceof Condition.IsNull isNull) {
            int column = columns.applyAsInt(isNull.field());
            return row -> Truth.of(row.kind(column) == Cell.NULL);
        }
        if (condition instanceof Condition.AgainstLiteral comparison) {
            return againstLiteral(comparison);
        }
        if (condition instanceof Condition.AgainstField comparison) {
            return againstField(comparison);
        }
        return condition instanceof Condition.In in ? in(in) : like((Condition.Like) condition);
    }

    private RowTest junction(Condition.Junction junction) {
        RowTest[] parts = junction.parts().stream().map(this::bind).toArray(RowTest[]::new);
        Truth decisive = junction.decisive();
        return row -> {
            Truth result = decisive.not();
            for (RowTest part : parts) {
                Truth truth = part.of(row);
                if (truth == decisive) {
                    return decisive;
                }
                if (truth == Truth.UNKNOWN) {
                    result = truth;
                }
            }
            return result;
        };
    }

    private RowTest againstLiteral(Condition.AgainstLiteral comparison) {
        Operand operand = operand(comparison.field());
        Value[] meanings = comparison.literal().valuesFor(operand.column()).toArray(Value[]::new);
        return row -> {
            Value cell = operand.of(row);
            for (Value meaning : meanings) {
                if (meaning.domain() == cell.domain()) {
                    return comparison.operator().apply(cell, meaning);
                }
            }
            return Truth.UNKNOWN;
        };
    }

    private RowTest againstField(Condition.AgainstField comparison) {
        Operand left = operand(comparison.field());
        Operand right = operand(comparison.other());
        List<ColumnType> types = List.of(left.column().type(), right.column().type());
        if (types.contains(ColumnType.JSON)
                || (!types.contains(ColumnType.ANY) && Domain.of(types.get(0)) != Domain.of(types.get(1)))) {
            throw new RefusedException(
                    "'where' compares " + describe(left.column()) + " with " + describe(right.column()) + ".",
                    "Compare numbers with numbers, text with text and dates with dates.");
        }
        return row -> comparison.operator().apply(left.of(row), right.of(row));
    }

    private RowTest in(Condition.In in) {
        Operand operand = operand(in.field());
        Set<Value> values = new HashSet<>();
        // A miss is false only for a cell that every literal can be compared with.
        Set<Domain> shared = EnumSet.allOf(Domain.class);
        for (Literal literal : in.literals()) {
            List<Value> meanings = literal.valuesFor(operand.column());
            values.addAll(meanings);
            shared.retainAll(meanings.stream().map(Value::domain).toList());
        }
        return row -> {
            Value cell = operand.of(row);
            if (values.contains(cell)) {
                return Truth.TRUE;
            }
            return shared.contains(cell.domain()) ? Truth.FALSE : Truth.UNKNOWN;
        };
    }

    private RowTest like(Condition.Like like) {
        Operand operand = operand(like.field());
        operand.require("with LIKE", "Compare it with =, <, > or BETWEEN.", ColumnType.TEXT, ColumnType.UUID);
        LikePattern pattern = operand.column().type() == ColumnType.UUID
                ? new LikePattern(
                        like.pattern().toLowerCase(Locale.ROOT), like.escape().toLowerCase(Locale.ROOT))
                : new LikePattern(like.pattern(), like.escape());
        int column = operand.index();
        return row -> row.kind(column) == Cell.TEXT
                ? Truth.of(pattern.matches(row.bytes(), row.start(column), row.end(column)))
                : Truth.UNKNOWN;
    }

    private Operand operand(String field) {
        int index = columns.applyAsInt(field);
        return new Operand(index, table.columns().get(index), new Value());
    }
}
