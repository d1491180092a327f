package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DECIMAL: groups of nine digits in four bytes, a shorter group at each end, and all bits inverted if negative. */
final class DecimalValue extends Value {
    private static final int GROUP = 9;
    private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,65}(\\.[0-9]{1,38})?");

    private final int precision;
    private final int scale;

    DecimalValue(int precision, int scale) {
        this.precision = precision;
        this.scale = scale;
    }

    static int bytesFor(int digits) {
        return digits / GROUP * Integer.BYTES + GROUP_BYTES[digits % GROUP];
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == LoggedType.DECIMAL && logged.size() == precision && logged.scale() == scale;
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        boolean negative = bytes[from] >= 0;
        int start = out.size();
        if (negative) {
            out.write('-');
        }
        int at = from;
        long seen = 0;
        for (int left = precision - scale; left > 0; ) {
            int digits = (left - 1) % GROUP + 1;
            long group = group(bytes, at, digits, at == from, negative);
            if (seen != 0) {
                out.writeDigits(group, digits);
            } else if (group != 0) {
                out.writeLong(group);
            }
            seen |= group;
            at += GROUP_BYTES[digits];
            left -= digits;
        }
        if (seen == 0) {
            out.write('0');
        }
        if (scale > 0) {
            out.write('.');
        }
        for (int left = scale; left > 0; left -= GROUP) {
            int digits = Math.min(left, GROUP);
            long group = group(bytes, at, digits, at == from, negative);
            out.writeDigits(group, digits);
            seen |= group;
            at += GROUP_BYTES[digits];
        }
        if (negative && seen == 0) {
            System.arraycopy(out.array(), start + 1, out.array(), start, out.size() - start - 1);
            out.truncate(out.size() - 1);
        }
        return Cell.NUMBER;
    }

    private static long group(byte[] bytes, int at, int digits, boolean holdsSign, boolean negative) {
        int bits = GROUP_BYTES[digits] * Byte.SIZE;
        long value = Bytes.big(bytes, at, GROUP_BYTES[digits]) ^ (holdsSign ? 1L << (bits - 1) : 0);
        return negative ? value ^ ((1L << bits) - 1) : value;
    }

    @Override
    public String select(String column) {
        return asText(column);
    }

    @Override
    Cell convert(byte[] sent, ByteSink out) {
        return writeUnpadded(sent, out);
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (!NUMBER.matcher(text).matches()) {
            return null;
        }
        BigDecimal value = new BigDecimal(text).stripTrailingZeros();
        boolean fits = value.scale() <= scale && value.precision() - value.scale() <= precision - scale;
        return fits || value.signum() == 0 ? text : null;
    }
}
