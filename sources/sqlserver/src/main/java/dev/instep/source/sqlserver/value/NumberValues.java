package dev.instep.source.sqlserver.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Bits, integers, decimals and floats. */
final class NumberValues {
    static final Value BIT = new Bit();
    static final Value INTEGER = new Whole();
    static final Value REAL = new Floating(true);
    static final Value DOUBLE = new Floating(false);

    private static final Pattern WHOLE = Pattern.compile("-?[0-9]{1,19}");
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,400}(\\.[0-9]{1,400})?([eE][-+]?[0-9]{1,3})?");

    private NumberValues() {}

    static Value decimal(int precision, int scale) {
        return new Decimal(precision, scale);
    }

    private record Bit() implements Value {
        @Override
        public ColumnType type() {
            return ColumnType.BOOLEAN;
        }

        @Override
        public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
            boolean value = result.getBoolean(index);
            if (result.wasNull()) {
                return Cell.NULL;
            }
            out.writeUtf8(Boolean.toString(value));
            return Cell.BOOLEAN;
        }

        @Override
        public @Nullable String literal(Row row, int column) {
            return switch (row.text(column)) {
                case "true" -> "1";
                case "false" -> "0";
                default -> null;
            };
        }
    }

    private record Whole() implements Value {
        @Override
        public ColumnType type() {
            return ColumnType.INTEGER;
        }

        @Override
        public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
            long value = result.getLong(index);
            if (result.wasNull()) {
                return Cell.NULL;
            }
            out.writeLong(value);
            return Cell.NUMBER;
        }

        @Override
        public @Nullable String literal(Row row, int column) {
            String text = row.text(column);
            return WHOLE.matcher(text).matches() ? text : null;
        }
    }

    private record Decimal(int precision, int scale) implements Value {
        @Override
        public ColumnType type() {
            return ColumnType.DECIMAL;
        }

        @Override
        public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
            BigDecimal value = result.getBigDecimal(index);
            if (value == null) {
                return Cell.NULL;
            }
            out.writeUtf8(value.toPlainString());
            return Cell.NUMBER;
        }

        @Override
        public @Nullable String literal(Row row, int column) {
            String text = row.text(column);
            if (!NUMBER.matcher(text).matches()) {
                return null;
            }
            BigDecimal value = new BigDecimal(text).stripTrailingZeros();
            boolean fits = value.scale() <= scale && value.setScale(scale).precision() <= precision;
            return fits ? value.toPlainString() : null;
        }
    }

    private record Floating(boolean single) implements Value {
        @Override
        public ColumnType type() {
            return ColumnType.FLOAT;
        }

        @Override
        public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
            double value = single ? result.getFloat(index) : result.getDouble(index);
            if (result.wasNull()) {
                return Cell.NULL;
            }
            return single ? ValueText.writeFloat(out, (float) value) : ValueText.writeDouble(out, value);
        }

        /** A constant with an exponent is a 64-bit float, to which a {@code real} is widened for comparison. */
        @Override
        public @Nullable String literal(Row row, int column) {
            String text = row.text(column);
            if (!NUMBER.matcher(text).matches()) {
                return null;
            }
            double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
            if (Double.isInfinite(value) || (value != 0 && Math.abs(value) < Double.MIN_NORMAL)) {
                return null;
            }
            String digits = Double.toString(value);
            return digits.contains("E") ? digits : digits + "E0";
        }
    }
}
