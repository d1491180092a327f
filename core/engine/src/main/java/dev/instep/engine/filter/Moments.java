package dev.instep.engine.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.ValueText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times: those of cells without allocating, and literals as people write them. */
final class Moments {
    private static final long NANOS_A_SECOND = 1_000_000_000;
    private static final String PAST_THE_HOUR = ":[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,9})?)?";
    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}" + PAST_THE_HOUR);
    private static final Pattern MOMENT = Pattern.compile("(?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?)"
            + "(?:[T ](?<time>(?:[01]?\\d|2[0-3])" + PAST_THE_HOUR + ") ?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private Moments() {}

    /** Whether a cell starts with a date rather than a time. */
    static boolean hasDate(byte[] text, int from, int to) {
        int at = from + 1;
        while (at < to && text[at] != '-' && text[at] != ':') {
            at++;
        }
        return at == to || text[at] == '-';
    }

    /** A number that orders dates. It is made of the parts as they are, so a zero date has one too. */
    static long day(byte[] text, int from, int to) {
        long digits = 0;
        for (int at = from; at < to; at++) {
            if (isDigit(text[at])) {
                digits = digits * 10 + (text[at] - '0');
            }
        }
        long monthAndDay = digits % 10_000;
        return text[from] == '-' ? monthAndDay - (digits - monthAndDay) : digits;
    }

    /** The nanoseconds of a time, which may be negative, over a day, or without its seconds. */
    static long nanos(byte[] text, int from, int to) {
        long total = 0;
        long unit = 3600 * NANOS_A_SECOND;
        long part = 0;
        boolean inFraction = false;
        for (int at = from; at < to; at++) {
            if (isDigit(text[at])) {
                part = part * 10 + (text[at] - '0');
                unit /= inFraction ? 10 : 1;
            } else if (text[at] == ':' || text[at] == '.') {
                total += part * unit;
                part = 0;
                inFraction = text[at] == '.';
                unit /= inFraction ? 1 : 60;
            }
        }
        total += part * unit;
        return text[from] == '-' ? -total : total;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    static @Nullable Value time(String literal) {
        return TIME.matcher(literal).matches() ? Value.of(Domain.TIME, literal) : null;
    }

    /**
     * The moment that a literal names, if any.
     *
     * @param zoned whether it may be in another zone than UTC; against a column without a zone that has no one meaning
     */
    static @Nullable Value moment(String literal, boolean zoned) {
        if (literal.matches("(?i)-?infinity")) {
            return Value.of(Domain.MOMENT, literal.startsWith("-") ? "-infinity" : "infinity");
        }
        Matcher parts = MOMENT.matcher(literal);
        if (!parts.matches()) {
            return null;
        }
        int year = Integer.parseInt(parts.group("year"));
        int month = Integer.parseInt(parts.group("month"));
        int day = Integer.parseInt(parts.group("day"));
        String time = parts.group("time") == null ? "00:00" : parts.group("time");
        ByteSink out = new ByteSink();
        try {
            ZoneOffset zone = parts.group("zone") == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group("zone"));
            if (zone.equals(ZoneOffset.UTC)) {
                // MySQL allows a zero month or day, but no 30 February.
                LocalDate date = LocalDate.of(year, Math.max(month, 1), Math.max(day, 1));
                ValueText.writeDate(out, date.getYear(), month, day);
                out.writeUtf8("T" + time);
            } else if (zoned) {
                long nanos = nanos(time.getBytes(UTF_8), 0, time.length());
                long midnight = LocalDate.of(year, month, day).toEpochSecond(LocalTime.MIDNIGHT, zone);
                ValueText.writeInstant(out, midnight + nanos / NANOS_A_SECOND, (int) (nanos % NANOS_A_SECOND));
            } else {
                return null;
            }
        } catch (DateTimeException noSuchMoment) {
            return null;
        }
        return Value.of(Domain.MOMENT, out.toBytes());
    }
}
