package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.support.Texts;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.target.Entry;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A cell as a ranking's score. A time's score is in milliseconds, since the epoch where it has a date. */
record Score(int column) implements Content {
    private static final int DATE_TAIL = "-01-02".length();
    private static final long MS_A_DAY = 86_400_000;

    static boolean suits(ColumnType type) {
        return switch (type) {
            case INTEGER, DECIMAL, FLOAT, BOOLEAN, DATE, TIME, DATETIME, INSTANT, ANY -> true;
            case TEXT, UUID, BINARY, JSON -> false;
        };
    }

    @Override
    public byte @Nullable [] of(Row row) {
        if (row.kind(column) == Cell.NULL) {
            return null;
        }
        String text = row.text(column);
        double score = switch (row.kind(column)) {
            case NUMBER -> Double.parseDouble(text);
            case BOOLEAN -> text.equals("true") ? 1 : 0;
            case TEMPORAL -> milliseconds(text);
            default -> infinity(text);
        };
        if (Double.isNaN(score)) {
            throw new UnfitRowException(
                    "its score '" + Texts.printable(text.getBytes(UTF_8)) + "' is neither a number nor a real time");
        }
        return Entry.packScore(score);
    }

    private static double infinity(String text) {
        if (text.equalsIgnoreCase("Infinity")) {
            return Double.POSITIVE_INFINITY;
        }
        return text.equalsIgnoreCase("-Infinity") ? Double.NEGATIVE_INFINITY : Double.NaN;
    }

    private static double milliseconds(String text) {
        int split = text.indexOf('T');
        if (split < 0 && text.contains(":")) {
            return text.startsWith("-") ? -timeMs(text, 1) : timeMs(text, 0);
        }
        int dateEnd = split < 0 ? text.length() : split;
        try {
            LocalDate date = LocalDate.of(
                    Integer.parseInt(text, 0, dateEnd - DATE_TAIL, 10),
                    Integer.parseInt(text, dateEnd - 5, dateEnd - 3, 10),
                    Integer.parseInt(text, dateEnd - 2, dateEnd, 10));
            return date.toEpochDay() * MS_A_DAY + (split < 0 ? 0 : timeMs(text, split + 1));
        } catch (DateTimeException zeroDate) {
            return Double.NaN;
        }
    }

    private static long timeMs(String text, int start) {
        int colon = text.indexOf(':', start);
        long seconds = Integer.parseInt(text, start, colon, 10) * 3600L
                + Integer.parseInt(text, colon + 1, colon + 3, 10) * 60L
                + Integer.parseInt(text, colon + 4, colon + 6, 10);
        int end = text.endsWith("Z") ? text.length() - 1 : text.length();
        long milliseconds = seconds;
        for (int at = colon + 7; at < colon + 10; at++) {
            milliseconds = milliseconds * 10 + (at < end ? text.charAt(at) - '0' : 0);
        }
        return milliseconds;
    }
}
