package dev.instep.source.postgres.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.ValueText;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times, which a session in UTC gives as {@code 2026-01-02 03:04:05.12+00}. Years are counted as in ISO
 * 8601: 1 BC is the year 0, and a year of over four digits has a sign.
 */
final class TemporalValue extends Value {
    private static final Pattern DATED = Pattern.compile("([+-]?\\d{4,7})(-\\d\\d-\\d\\d(?:T[\\d:.]+Z?)?)");
    private static final Pattern UNDATED = Pattern.compile("-?infinity|\\d\\d:[\\d:.]+");
    private static final int ERA_CHARS = " BC".length();
    private static final int ZONE_CHARS = "+00".length();
    private static final int MONTH_AND_DAY_CHARS = "-01-02".length();

    private final ColumnType type;

    TemporalValue(ColumnType type) {
        super(type);
        this.type = type;
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        if (text[end - 1] == 'y') {
            return copy(text, start, end, out, Cell.TEXT);
        }
        if (type == ColumnType.TIME) {
            return copy(text, start, end, out, Cell.TEMPORAL);
        }
        boolean beforeChrist = text[end - 1] == 'C';
        int yearEnd = start + 4;
        while (text[yearEnd] != '-') {
            yearEnd++;
        }
        int dateEnd = yearEnd + MONTH_AND_DAY_CHARS;
        if (beforeChrist || yearEnd > start + 4) {
            int year = number(text, start, yearEnd);
            ValueText.writeDate(
                    out,
                    beforeChrist ? 1 - year : year,
                    number(text, yearEnd + 1, yearEnd + 3),
                    number(text, yearEnd + 4, dateEnd));
        } else {
            out.write(text, start, dateEnd - start);
        }
        if (type != ColumnType.DATE) {
            int timeEnd = end - (beforeChrist ? ERA_CHARS : 0) - (type == ColumnType.INSTANT ? ZONE_CHARS : 0);
            out.write('T');
            out.write(text, dateEnd + 1, timeEnd - dateEnd - 1);
        }
        if (type == ColumnType.INSTANT) {
            out.write('Z');
        }
        return Cell.TEMPORAL;
    }

    @Override
    @Nullable
    String input(String cell) {
        Matcher dated = DATED.matcher(cell);
        if (!dated.matches()) {
            return UNDATED.matcher(cell).matches() ? cell : null;
        }
        int year = Integer.parseInt(dated.group(1));
        return String.format(
                Locale.ROOT,
                "%04d%s%s",
                year > 0 ? year : 1 - year,
                dated.group(2).replace('T', ' ').replace("Z", "+00"),
                year > 0 ? "" : " BC");
    }

    private static int number(byte[] text, int start, int end) {
        int number = 0;
        for (int at = start; at < end; at++) {
            number = number * 10 + text[at] - '0';
        }
        return number;
    }
}
