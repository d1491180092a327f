package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The integer types, BIT and YEAR. */
final class IntegerValue extends Value {
    private static final Pattern DIGITS = Pattern.compile("-?[0-9]{1,20}");
    private static final Pattern YEARS = Pattern.compile("0|19(?!00)[0-9]{2}|2[01][0-9]{2}");

    private final int code;
    private final int bits;
    private final boolean signed;

    IntegerValue(SqlType type) {
        code = switch (type.name()) {
            case "tinyint" -> LoggedType.TINY;
            case "smallint" -> LoggedType.SHORT;
            case "mediumint" -> LoggedType.INT24;
            case "int" -> LoggedType.LONG;
            case "bit" -> LoggedType.BIT;
            case "year" -> LoggedType.YEAR;
            default -> LoggedType.LONGLONG;
        };
        bits = code == LoggedType.BIT ? type.size() : new LoggedType(code, 0, 0).width() * Byte.SIZE;
        signed = !type.unsigned() && code != LoggedType.BIT && code != LoggedType.YEAR;
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == code && (code != LoggedType.BIT || logged.size() == bits);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        if (signed) {
            out.writeLong(Bytes.little(bytes, from, to - from) << (Long.SIZE - bits) >> (Long.SIZE - bits));
        } else if (code == LoggedType.BIT) {
            writeUnsigned(Bytes.big(bytes, from, to - from), out);
        } else {
            long value = Bytes.little(bytes, from, to - from);
            writeUnsigned(code == LoggedType.YEAR && value != 0 ? value + 1900 : value, out);
        }
        return Cell.NUMBER;
    }

    static void writeUnsigned(long value, ByteSink out) {
        if (value >= 0) {
            out.writeLong(value);
        } else {
            long tens = (value >>> 1) / 5;
            out.writeLong(tens);
            out.writeDigits(value - tens * 10, 1);
        }
    }

    @Override
    public String select(String column) {
        String number = code == LoggedType.BIT || code == LoggedType.YEAR ? "CAST(" + column + " AS UNSIGNED)" : column;
        return signed || bits < Long.SIZE ? number : asText(number);
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        if (!signed && bits == Long.SIZE) {
            return super.read(result, index, out);
        }
        long value = result.getLong(index);
        if (result.wasNull()) {
            return Cell.NULL;
        }
        out.writeLong(value);
        return Cell.NUMBER;
    }

    @Override
    Cell convert(byte[] sent, ByteSink out) {
        return writeUnpadded(sent, out);
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (code == LoggedType.YEAR) {
            return YEARS.matcher(text).matches() ? text : null;
        }
        if (!DIGITS.matcher(text).matches()) {
            return null;
        }
        BigInteger value = new BigInteger(text);
        return (signed ? value.bitLength() < bits : value.signum() >= 0 && value.bitLength() <= bits) ? text : null;
    }
}
