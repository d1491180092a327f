package dev.instep.source.sqlserver.value;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times. They are read as {@code java.time} values, which the JVM's time zone does not touch. */
enum TemporalValue implements Value {
    DATE(ColumnType.DATE, "date", ""),
    TIME(ColumnType.TIME, "time(7)", ""),
    /** Counts 300ths of a second, so it equals a constant of its own type but not one of {@code datetime2}. */
    DATETIME(ColumnType.DATETIME, "datetime", ""),
    DATETIME2(ColumnType.DATETIME, "datetime2(7)", ""),
    DATETIMEOFFSET(ColumnType.INSTANT, "datetimeoffset(7)", "Z");

    private static final String DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
    private static final String CLOCK = "[0-9]{2}:[0-9]{2}:[0-9]{2}";
    private static final String FRACTION = "(\\.[0-9]{1,7})?";
    private static final Map<TemporalValue, Pattern> FORMS = Map.of(
            DATE, Pattern.compile(DAY),
            TIME, Pattern.compile(CLOCK + FRACTION),
            DATETIME, Pattern.compile(DAY + "T" + CLOCK + "(\\.[0-9]{1,2}|\\.[0-9]{2}[037])?"),
            DATETIME2, Pattern.compile(DAY + "T" + CLOCK + FRACTION),
            DATETIMEOFFSET, Pattern.compile(DAY + "T" + CLOCK + FRACTION + "Z"));

    private final ColumnType type;
    private final String cast;
    private final String zone;

    TemporalValue(ColumnType type, String cast, String zone) {
        this.type = type;
        this.cast = cast;
        this.zone = zone;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    /** The driver's own type for an offset goes through a calendar that is Julian before 1582. */
    @Override
    public String select(String column) {
        return this == DATETIMEOFFSET ? "CAST(SWITCHOFFSET(" + column + ", '+00:00') AS datetime2(7))" : column;
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        Class<?> wanted = this == DATE ? LocalDate.class : this == TIME ? LocalTime.class : LocalDateTime.class;
        Object value = result.getObject(index, wanted);
        if (value instanceof LocalDate day) {
            ValueText.writeDate(out, day.getYear(), day.getMonthValue(), day.getDayOfMonth());
        } else if (value instanceof LocalTime time) {
            ValueText.writeTime(out, time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
        } else if (value instanceof LocalDateTime at) {
            ValueText.writeDateTime(
                    out,
                    at.getYear(),
                    at.getMonthValue(),
                    at.getDayOfMonth(),
                    at.getHour(),
                    at.getMinute(),
                    at.getSecond(),
                    at.getNano());
            out.writeUtf8(zone);
        } else {
            return Cell.NULL;
        }
        return Cell.TEMPORAL;
    }

    /** ISO 8601 means the same under every language and date format. A day that does not exist becomes null. */
    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        return requireNonNull(FORMS.get(this)).matcher(text).matches()
                ? "TRY_CAST('" + text + "' AS " + cast + ")"
                : null;
    }
}
