package dev.instep.spi.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import tools.jackson.core.io.NumberOutput;

/** The one rendering of floats, dates, times and JSON strings, the same on every JDK, locale and time zone. */
public final class ValueText {
    private static final int SECONDS_A_DAY = 86_400;
    private static final byte[] ESCAPES = escapes();

    private ValueText() {}

    /** Writes the shortest text that reads back to the value, and gives the kind of cell that it is. */
    public static Cell writeDouble(ByteSink out, double value) {
        return writeShortest(out, value, NumberOutput.toString(value, true));
    }

    /** As {@link #writeDouble}, for a stored 32-bit value. */
    public static Cell writeFloat(ByteSink out, float value) {
        return writeShortest(out, value, NumberOutput.toString(value, true));
    }

    /** Lays the digits out as JavaScript does: an exponent only below 1e-6 and from 1e21. */
    private static Cell writeShortest(ByteSink out, double value, String digits) {
        if (!Double.isFinite(value)) {
            out.writeUtf8(digits);
            return Cell.TEXT;
        }
        if (digits.indexOf('E') < 0) {
            out.writeUtf8(digits.endsWith(".0") ? digits.substring(0, digits.length() - 2) : digits);
            return Cell.NUMBER;
        }
        BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
        int exponent = exact.precision() - exact.scale() - 1;
        boolean plain = exponent >= -6 && exponent < 21;
        out.writeUtf8(plain ? exact.toPlainString() : exact.toString().replace('E', 'e'));
        return Cell.NUMBER;
    }

    /** Writes the parts as they are, so that a zero date stays one. */
    public static void writeDate(ByteSink out, int year, int month, int day) {
        if (year >= 0 && year <= 9999) {
            out.writeDigits(year, 4);
        } else {
            out.writeUtf8(String.format(Locale.ROOT, "%+05d", year));
        }
        writePart(out, '-', month);
        writePart(out, '-', day);
    }

    /** Writes a time of day, or a duration without its sign. Trailing zeros of the fraction are dropped. */
    public static void writeTime(ByteSink out, int hour, int minute, int second, int nanos) {
        if (hour < 100) {
            out.writeDigits(hour, 2);
        } else {
            out.writeLong(hour);
        }
        writePart(out, ':', minute);
        writePart(out, ':', second);
        if (nanos != 0) {
            int fraction = nanos;
            int digits = 9;
            while (fraction % 1000 == 0) {
                fraction /= 1000;
                digits -= 3;
            }
            while (fraction % 10 == 0) {
                fraction /= 10;
                digits--;
            }
            out.write('.');
            out.writeDigits(fraction, digits);
        }
    }

    public static void writeDateTime(
            ByteSink out, int year, int month, int day, int hour, int minute, int second, int nanos) {
        writeDate(out, year, month, day);
        out.write('T');
        writeTime(out, hour, minute, second, nanos);
    }

    public static void writeInstant(ByteSink out, long epochSecond, int nanos) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochSecond, SECONDS_A_DAY));
        int second = Math.floorMod(epochSecond, SECONDS_A_DAY);
        writeDate(out, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        out.write('T');
        writeTime(out, second / 3600, second / 60 % 60, second % 60, nanos);
        out.write('Z');
    }

    private static void writePart(ByteSink out, char separator, int twoDigits) {
        int at = out.extend(3);
        byte[] bytes = out.array();
        bytes[at] = (byte) separator;
        bytes[at + 1] = (byte) ('0' + twoDigits / 10);
        bytes[at + 2] = (byte) ('0' + twoDigits % 10);
    }

    /** Writes UTF-8 as a JSON string, escaping only what JSON demands. */
    public static void writeJsonString(ByteSink out, byte[] utf8, int start, int end) {
        out.write('"');
        int plainFrom = start;
        for (int at = start; at < end; at++) {
            byte escape = ESCAPES[utf8[at] & 0xFF];
            if (escape != 0) {
                out.write(utf8, plainFrom, at - plainFrom);
                out.write('\\');
                out.write(escape);
                if (escape == 'u') {
                    out.writeUtf8("00" + HexFormat.of().toHexDigits(utf8[at]));
                }
                plainFrom = at + 1;
            }
        }
        out.write(utf8, plainFrom, end - plainFrom);
        out.write('"');
    }

    public static void writeJsonString(ByteSink out, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        writeJsonString(out, utf8, 0, utf8.length);
    }

    private static byte[] escapes() {
        byte[] escapes = new byte[256];
        Arrays.fill(escapes, 0, ' ', (byte) 'u');
        String from = "\"\\\b\f\n\r\t";
        String to = "\"\\bfnrt";
        for (int i = 0; i < from.length(); i++) {
            escapes[from.charAt(i)] = (byte) to.charAt(i);
        }
        return escapes;
    }
}
