package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.ValueText;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import tools.jackson.core.io.NumberOutput;

/**
 * Writes MySQL's binary JSON as the compact form of the text that a query gives. Values are found by their offsets, so
 * the gaps that an edit in place leaves do no harm.
 */
final class BinaryJson {
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final int OPAQUE_TIMESTAMP = 7;
    private static final int OPAQUE_TIME = 11;
    private static final int OPAQUE_DATETIME = 12;
    private static final int OPAQUE_STRING = 253;

    private static final int PLAIN_DIGITS = 15;
    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final byte[] bytes;
    private final ByteSink out;

    private BinaryJson(byte[] bytes, ByteSink out) {
        this.bytes = bytes;
        this.out = out;
    }

    static void write(byte[] bytes, int from, int to, ByteSink out) {
        if (from == to) {
            out.writeUtf8("null");
        } else {
            new BinaryJson(bytes, out).value(bytes[from], from + 1);
        }
    }

    private void value(int type, int at) {
        switch (type) {
            case 0, 1, 2, LARGE_ARRAY -> container(type < 2, type % 2 == 0 ? 2 : 4, at);
            case LITERAL -> out.writeUtf8(LITERALS.get(bytes[at]));
            case INT16 -> out.writeLong((short) Bytes.little(bytes, at, 2));
            case UINT16 -> out.writeLong(Bytes.little(bytes, at, 2));
            case INT32 -> out.writeLong(Bytes.little(bytes, at, 4) << Integer.SIZE >> Integer.SIZE);
            case UINT32 -> out.writeLong(Bytes.little(bytes, at, 4));
            case INT64 -> out.writeLong(Bytes.little(bytes, at, 8));
            case UINT64 -> IntegerValue.writeUnsigned(Bytes.little(bytes, at, 8), out);
            case DOUBLE -> out.writeUtf8(doubleText(Double.longBitsToDouble(Bytes.little(bytes, at, 8))));
            case STRING -> string(afterLength(at), length(at));
            case OPAQUE -> opaque(bytes[at] & 0xFF, afterLength(at + 1), length(at + 1));
            default -> throw new IllegalArgumentException("unknown JSON type " + type);
        }
    }

    private void container(boolean object, int width, int start) {
        int count = (int) Bytes.little(bytes, start, width);
        int keys = start + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        out.write(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                out.write(',');
            }
            if (object) {
                int key = keys + i * (width + 2);
                string(start + (int) Bytes.little(bytes, key, width), (int) Bytes.little(bytes, key + width, 2));
                out.write(':');
            }
            int entry = values + i * (width + 1);
            int type = bytes[entry];
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : start + (int) Bytes.little(bytes, entry + 1, width));
        }
        out.write(object ? '}' : ']');
    }

    private void string(int at, int length) {
        if (Encoding.isWellFormed(bytes, at, at + length)) {
            ValueText.writeJsonString(out, bytes, at, at + length);
        } else {
            ValueText.writeJsonString(out, new String(bytes, at, length, UTF_8));
        }
    }

    private void opaque(int type, int at, int length) {
        switch (type) {
            case LoggedType.DECIMAL ->
                new DecimalValue(bytes[at], bytes[at + 1]).decode(bytes, at + 2, at + length, out);
            case LoggedType.DATE, OPAQUE_TIME, OPAQUE_DATETIME, OPAQUE_TIMESTAMP ->
                temporal(type, Bytes.little(bytes, at, 8));
            case OPAQUE_STRING -> string(at, length);
            default ->
                ValueText.writeJsonString(
                        out,
                        "base64:type" + type + ":" + BASE64.encodeToString(Arrays.copyOfRange(bytes, at, at + length)));
        }
    }

    private void temporal(int type, long packed) {
        long whole = Math.abs(packed) >> 24;
        out.writeUtf8(packed < 0 ? "\"-" : "\"");
        if (type != OPAQUE_TIME) {
            TemporalValue.writeDate(whole, out);
        }
        if (type != LoggedType.DATE) {
            out.writeUtf8(type == OPAQUE_TIME ? "" : " ");
            TemporalValue.writeClock(type == OPAQUE_TIME ? whole : whole & 0x1FFFF, 0, out);
            out.write('.');
            out.writeDigits(Math.abs(packed) & 0xFF_FFFF, 6);
        }
        out.write('"');
    }

    /** MySQL's layout of the shortest digits. A query's text cannot tell a double from a decimal, so it is kept. */
    private static String doubleText(double value) {
        if (value == 0) {
            return Double.toString(value);
        }
        // The one double for which Java's shortest digits, 4.9, are not the fewest.
        String shortest = NumberOutput.toString(value, true).replace("4.9E-324", "5E-324");
        BigDecimal exact = new BigDecimal(shortest).stripTrailingZeros();
        int point = exact.precision() - exact.scale();
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || exact.scale() > 0)) {
            return exact.toPlainString() + (exact.scale() > 0 ? "" : ".0");
        }
        return exact.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    /** A length has seven bits to a byte, the lowest first. */
    private int length(int at) {
        int length = 0;
        for (int i = afterLength(at) - 1; i >= at; i--) {
            length = length << 7 | (bytes[i] & 0x7F);
        }
        return length;
    }

    private int afterLength(int at) {
        int last = at;
        while (bytes[last] < 0) {
            last++;
        }
        return last + 1;
    }
}
