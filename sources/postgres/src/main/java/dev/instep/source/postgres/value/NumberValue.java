package dev.instep.source.postgres.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.ValueText;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Integers, numerics and floats. The server's digits are the right ones; only a float's exponent is laid out anew. */
final class NumberValue extends Value {
    private static final Pattern NUMBER = Pattern.compile("-?(\\d+(\\.\\d+)?(e[+-]?\\d+)?|Infinity)|NaN");

    private final boolean floating;
    private final boolean single;

    NumberValue(ColumnType type, boolean single) {
        super(type);
        this.floating = type == ColumnType.FLOAT;
        this.single = single;
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        if (!isDigit(text[end - 1])) {
            return copy(text, start, end, out, Cell.TEXT);
        }
        if (floating && hasExponent(text, start, end)) {
            String number = new String(text, start, end - start, US_ASCII);
            return single
                    ? ValueText.writeFloat(out, Float.parseFloat(number))
                    : ValueText.writeDouble(out, Double.parseDouble(number));
        }
        return copy(text, start, end, out, Cell.NUMBER);
    }

    @Override
    @Nullable
    String input(String cell) {
        return NUMBER.matcher(cell).matches() ? cell : null;
    }

    private static boolean hasExponent(byte[] text, int start, int end) {
        for (int at = end - 1; at > start; at--) {
            if (text[at] == 'e') {
                return true;
            }
        }
        return false;
    }
}
