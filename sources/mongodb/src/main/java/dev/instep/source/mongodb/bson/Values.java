package dev.instep.source.mongodb.bson;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ValueText;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import org.bson.types.Decimal128;

/** The one rendering of every BSON type, as a cell and inside JSON. */
final class Values {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    private static final byte[] NULL = "null".getBytes(US_ASCII);
    private static final int OLD_BINARY_SUBTYPE = 2;
    private static final int DECIMAL_BIAS = 6176;
    private static final int MAX_LONG_DIGITS = 18;

    /** Below this, a whole double is written with the digits of its integer. */
    static final double EXACT_INTEGERS = 1e15;

    private Values() {}

    /** Writes a value as a cell holds it, and gives the cell's kind. */
    static Cell write(ByteSink out, byte[] bytes, byte type, int value) {
        switch (type) {
            case Bson.INT32 -> out.writeLong(Bson.int32(bytes, value));
            case Bson.INT64 -> out.writeLong(Bson.int64(bytes, value));
            case Bson.DOUBLE -> {
                return writeDouble(out, Double.longBitsToDouble(Bson.int64(bytes, value)));
            }
            case Bson.DECIMAL -> {
                return writeDecimal(out, Bson.int64(bytes, value + 8), Bson.int64(bytes, value));
            }
            default -> {
                return writeOther(out, bytes, type, value);
            }
        }
        return Cell.NUMBER;
    }

    private static Cell writeOther(ByteSink out, byte[] bytes, byte type, int value) {
        return switch (type) {
            case Bson.NULL, Bson.UNDEFINED -> Cell.NULL;
            case Bson.BOOLEAN -> {
                out.write(bytes[value] == 0 ? FALSE : TRUE);
                yield Cell.BOOLEAN;
            }
            case Bson.DATE -> {
                long ms = Bson.int64(bytes, value);
                ValueText.writeInstant(out, Math.floorDiv(ms, 1000), Math.floorMod(ms, 1000) * 1_000_000);
                yield Cell.TEMPORAL;
            }
            case Bson.DOCUMENT, Bson.ARRAY -> {
                writeNested(out, bytes, value, type == Bson.DOCUMENT);
                yield Cell.JSON;
            }
            case Bson.BINARY -> writeBinary(out, bytes, value);
            default -> {
                writeText(out, bytes, type, value);
                yield Cell.TEXT;
            }
        };
    }

    private static void writeText(ByteSink out, byte[] bytes, byte type, int value) {
        switch (type) {
            case Bson.STRING, Bson.SYMBOL, Bson.CODE ->
                writeUtf8(out, bytes, value + 4, value + 3 + Bson.int32(bytes, value));
            case Bson.OBJECT_ID -> writeHex(out, bytes, value, Bson.OBJECT_ID_BYTES);
            case Bson.CODE_WITH_SCOPE -> writeText(out, bytes, Bson.CODE, value + 4);
            case Bson.REGEX -> {
                int flags = Bson.terminator(bytes, value) + 1;
                out.write('/');
                writeUtf8(out, bytes, value, flags - 1);
                out.write('/');
                writeUtf8(out, bytes, flags, Bson.terminator(bytes, flags));
            }
            case Bson.TIMESTAMP ->
                out.writeUtf8("Timestamp(" + Integer.toUnsignedString(Bson.int32(bytes, value + 4)) + ", "
                        + Integer.toUnsignedString(Bson.int32(bytes, value)) + ")");
            case Bson.POINTER -> {
                out.writeUtf8("DBPointer(" + Bson.string(bytes, value) + ", ");
                writeHex(out, bytes, Bson.skip(bytes, Bson.STRING, value), Bson.OBJECT_ID_BYTES);
                out.write(')');
            }
            case Bson.MIN_KEY -> out.writeUtf8("MinKey");
            case Bson.MAX_KEY -> out.writeUtf8("MaxKey");
            default -> throw Bson.unknown(type);
        }
    }

    /** Writes a value as JSON. */
    static void writeJson(ByteSink out, byte[] bytes, byte type, int value) {
        if (type == Bson.STRING) {
            writeString(out, bytes, value + 4, value + 3 + Bson.int32(bytes, value));
        } else if (type == Bson.DATE || type == Bson.OBJECT_ID) {
            out.write('"');
            writeOther(out, bytes, type, value);
            out.write('"');
        } else {
            int start = out.size();
            Cell kind = write(out, bytes, type, value);
            if (kind == Cell.NULL) {
                out.write(NULL);
            } else if (kind == Cell.TEXT || kind == Cell.BINARY) {
                byte[] cell = Arrays.copyOfRange(out.array(), start, out.size());
                byte[] text = kind == Cell.BINARY ? Base64.getEncoder().encode(cell) : cell;
                out.truncate(start);
                ValueText.writeJsonString(out, text, 0, text.length);
            }
        }
    }

    private static void writeNested(ByteSink out, byte[] bytes, int document, boolean named) {
        out.write(named ? '{' : '[');
        int first = Bson.first(document);
        int element = first;
        while (bytes[element] != Bson.END) {
            int value = Bson.value(bytes, element);
            if (element != first) {
                out.write(',');
            }
            if (named) {
                writeString(out, bytes, element + 1, value - 1);
                out.write(':');
            }
            writeJson(out, bytes, bytes[element], value);
            element = Bson.skip(bytes, bytes[element], value);
        }
        out.write(named ? '}' : ']');
    }

    private static void writeString(ByteSink out, byte[] bytes, int start, int end) {
        if (isAscii(bytes, start, end)) {
            ValueText.writeJsonString(out, bytes, start, end);
        } else {
            ValueText.writeJsonString(out, new String(bytes, start, end - start, UTF_8));
        }
    }

    /** The server stores whatever bytes a client calls a string. Decoding replaces those that are not UTF-8. */
    private static void writeUtf8(ByteSink out, byte[] bytes, int start, int end) {
        if (isAscii(bytes, start, end)) {
            out.write(bytes, start, end - start);
        } else {
            out.writeUtf8(new String(bytes, start, end - start, UTF_8));
        }
    }

    private static boolean isAscii(byte[] bytes, int start, int end) {
        int seen = 0;
        for (int at = start; at < end; at++) {
            seen |= bytes[at];
        }
        return seen >= 0;
    }

    private static Cell writeBinary(ByteSink out, byte[] bytes, int value) {
        int data = value + 5;
        int length = Bson.int32(bytes, value);
        if (Bson.isUuid(bytes, value)) {
            for (int at = 0; at < length; at += 2) {
                if (at >= 4 && at <= 10) {
                    out.write('-');
                }
                writeHex(out, bytes, data + at, 2);
            }
            return Cell.TEXT;
        }
        int repeatedLength = bytes[value + 4] == OLD_BINARY_SUBTYPE && length >= 4 ? 4 : 0;
        out.write(bytes, data + repeatedLength, length - repeatedLength);
        return Cell.BINARY;
    }

    private static void writeHex(ByteSink out, byte[] bytes, int start, int length) {
        int at = out.extend(length * 2);
        byte[] text = out.array();
        for (int i = start; i < start + length; i++) {
            text[at++] = HEX[bytes[i] >> 4 & 0xF];
            text[at++] = HEX[bytes[i] & 0xF];
        }
    }

    private static Cell writeDouble(ByteSink out, double number) {
        if (number != 0 && Math.abs(number) < EXACT_INTEGERS && number == Math.rint(number)) {
            out.writeLong((long) number);
            return Cell.NUMBER;
        }
        return ValueText.writeDouble(out, number);
    }

    private static Cell writeDecimal(ByteSink out, long high, long low) {
        long scale = DECIMAL_BIAS - (high << 1 >>> 50);
        if (high << 15 != 0 || low < 0 || scale < 0 || scale > MAX_LONG_DIGITS) {
            return writeWideDecimal(out, Decimal128.fromIEEE754BIDEncoding(high, low));
        }
        long unit = 1;
        for (int digit = 0; digit < scale; digit++) {
            unit *= 10;
        }
        if (high < 0 && low != 0) {
            out.write('-');
        }
        out.writeLong(low / unit);
        if (scale > 0) {
            out.write('.');
            out.writeDigits(low % unit, (int) scale);
        }
        return Cell.NUMBER;
    }

    /** Goes through text, as {@link Decimal128#bigDecimalValue} refuses a negative zero. */
    private static Cell writeWideDecimal(ByteSink out, Decimal128 number) {
        boolean finite = number.isFinite();
        out.writeUtf8(finite ? new BigDecimal(number.toString()).toPlainString() : number.toString());
        return finite ? Cell.NUMBER : Cell.TEXT;
    }
}
