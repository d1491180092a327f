package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE. Negative zero is written as 0: the servers differ on whether a query shows its sign. */
final class FloatValue extends Value {
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]{1,3})?");

    private final boolean single;

    FloatValue(boolean single) {
        this.single = single;
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == (single ? LoggedType.FLOAT : LoggedType.DOUBLE);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        long bits = Bytes.little(bytes, from, to - from);
        return write(single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits), out);
    }

    /** The column's own text is rounded to six digits, or to its declared scale; a double's is exact. */
    @Override
    public String select(String column) {
        return column + " * 1e0";
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        double value = result.getDouble(index);
        return result.wasNull() ? Cell.NULL : write(value, out);
    }

    private Cell write(double value, ByteSink out) {
        return single ? ValueText.writeFloat(out, (float) value + 0f) : ValueText.writeDouble(out, value + 0d);
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (!NUMBER.matcher(text).matches()) {
            return null;
        }
        double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
        String digits = Double.toString(value);
        return Double.isInfinite(value) ? null : digits.contains("E") ? digits : digits + "E0";
    }
}
