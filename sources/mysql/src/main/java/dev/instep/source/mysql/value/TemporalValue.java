package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DATE, TIME, DATETIME and TIMESTAMP. Sessions are in UTC, and no value passes through a calendar's checks. */
final class TemporalValue extends Value {
    private static final String DAY = "[0-9]{4}-(0[0-9]|1[0-2])-([0-2][0-9]|3[01])";
    private static final String MINUTES = ":[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?";
    private static final String DAY_AND_TIME = DAY + "T([01][0-9]|2[0-3])" + MINUTES;
    private static final String ZERO = "0000-00-00T00:00:00";
    private static final int[] MICROS_A_UNIT = {0, 10_000, 100, 1};

    private final int code;
    private final int fractionDigits;
    private final Pattern form;

    TemporalValue(ColumnType kind, int fractionDigits) {
        this.fractionDigits = fractionDigits;
        code = switch (kind) {
            case DATE -> LoggedType.DATE;
            case TIME -> LoggedType.TIME;
            case DATETIME -> LoggedType.DATETIME;
            default -> LoggedType.TIMESTAMP;
        };
        form = Pattern.compile(
                switch (kind) {
                    case DATE -> DAY;
                    case TIME -> "-?([0-7]?[0-9]{2}|8[0-2][0-9]|83[0-8])" + MINUTES;
                    case DATETIME -> DAY_AND_TIME;
                    default -> "(?=19[7-9]|2[01])" + DAY_AND_TIME + "Z|" + ZERO;
                });
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == code && logged.size() == fractionDigits;
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        switch (code) {
            case LoggedType.DATETIME -> {
                long packed = Bytes.big(bytes, from, 5) & 0x7F_FFFF_FFFFL;
                writeDate(packed, out);
                out.write('T');
                writeClock(packed & 0x1FFFF, nanos(bytes, from + 5, to), out);
            }
            case LoggedType.TIMESTAMP -> {
                long second = Bytes.big(bytes, from, 4);
                int nanos = nanos(bytes, from + 4, to);
                if (second == 0 && nanos == 0) {
                    out.writeUtf8(ZERO);
                } else {
                    ValueText.writeInstant(out, second, nanos);
                }
            }
            case LoggedType.DATE -> {
                int packed = (int) Bytes.little(bytes, from, 3);
                ValueText.writeDate(out, packed >> 9, packed >> 5 & 15, packed & 31);
            }
            default -> {
                // The clock and its fraction are one signed number, stored with an offset.
                int fractionBytes = to - from - 3;
                long signed = Bytes.big(bytes, from, to - from) - (1L << ((to - from) * Byte.SIZE - 1));
                if (signed < 0) {
                    out.write('-');
                }
                long magnitude = Math.abs(signed);
                int fraction = (int) (magnitude & ((1L << (fractionBytes * Byte.SIZE)) - 1));
                writeClock(
                        magnitude >> (fractionBytes * Byte.SIZE), fraction * MICROS_A_UNIT[fractionBytes] * 1000, out);
            }
        }
        return Cell.TEMPORAL;
    }

    /** Writes the date that lies above the 17 bits of a packed time of day. */
    static void writeDate(long packed, ByteSink out) {
        int months = (int) (packed >> 22);
        ValueText.writeDate(out, months / 13, months % 13, (int) (packed >> 17) & 31);
    }

    static void writeClock(long packed, int nanos, ByteSink out) {
        ValueText.writeTime(out, (int) (packed >> 12), (int) (packed >> 6) & 63, (int) packed & 63, nanos);
    }

    private static int nanos(byte[] bytes, int from, int to) {
        return (int) Bytes.big(bytes, from, to - from) * MICROS_A_UNIT[to - from] * 1000;
    }

    @Override
    public String select(String column) {
        return asText(column);
    }

    @Override
    Cell convert(byte[] sent, ByteSink out) {
        int end = sent.length;
        if (fractionDigits > 0 && end > fractionDigits && sent[end - fractionDigits - 1] == '.') {
            while (sent[end - 1] == '0') {
                end--;
            }
            end -= sent[end - 1] == '.' ? 1 : 0;
        }
        if (end > 10 && sent[10] == ' ') {
            sent[10] = 'T';
        }
        out.write(sent, 0, end);
        if (code == LoggedType.TIMESTAMP && end > 0 && sent[0] != '0') {
            out.write('Z');
        }
        return Cell.TEMPORAL;
    }

    /** In a list, MySQL compares times as moments of today, and misses most. */
    @Override
    public boolean inLists() {
        return code != LoggedType.TIME;
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (!form.matcher(text).matches()) {
            return null;
        }
        return (code == LoggedType.TIME ? "TIME '" : "'")
                + text.replace('T', ' ').replace("Z", "") + "'";
    }
}
