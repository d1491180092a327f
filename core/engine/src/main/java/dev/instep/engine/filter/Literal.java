package dev.instep.engine.filter;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A constant of a condition. What it means depends on the column that it meets.
 *
 * @param text what it holds, without quotes or prefix
 * @param sql as it was written
 */
record Literal(Kind kind, String text, String sql) {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    enum Kind {
        NUMBER,
        BOOLEAN,
        STRING,
        HEX,
        /** A string after DATE, TIME or TIMESTAMP. */
        TEMPORAL
    }

    /** Its value in each domain that the column's cells may have. Refuses a literal that has none. */
    List<Value> valuesFor(Column column) {
        ColumnType type = column.type();
        Stream<@Nullable Value> candidates = type == ColumnType.ANY ? ownValues() : Stream.of(valueFor(type));
        List<Value> values = candidates.filter(Objects::nonNull).toList();
        if (values.isEmpty()) {
            throw new RefusedException(
                    "'where' compares " + Binder.describe(column) + " with " + sql + ".", cure(type));
        }
        requireSpellingOfLabel(column);
        return values;
    }

    /** MySQL would take it for the label, so a view without a row would come as a surprise. */
    private void requireSpellingOfLabel(Column column) {
        List<String> labels = column.sourceType().startsWith("enum(")
                ? LABEL.matcher(column.sourceType())
                        .results()
                        .map(label -> label.group(1).replace("''", "'"))
                        .toList()
                : List.of();
        if (!labels.contains(text)) {
            labels.stream().filter(text::equalsIgnoreCase).findFirst().ifPresent(label -> {
                throw new RefusedException(
                        "'where' compares " + Binder.describe(column) + " with " + sql
                                + ", and text is compared exactly.",
                        "Write '" + label.replace("'", "''") + "'.");
            });
        }
    }

    private Stream<@Nullable Value> ownValues() {
        return switch (kind) {
            case NUMBER -> Stream.of(number());
            case BOOLEAN -> Stream.of(Value.of(Domain.BOOLEAN, text));
            case HEX -> Stream.of(binary());
            case STRING, TEMPORAL ->
                Stream.of(ColumnType.TEXT, ColumnType.INSTANT, ColumnType.TIME).map(this::valueFor);
        };
    }

    private @Nullable Value valueFor(ColumnType type) {
        boolean string = kind == Kind.STRING;
        boolean temporal = string || kind == Kind.TEMPORAL;
        return switch (type) {
            case INTEGER, BOOLEAN ->
                kind == Kind.BOOLEAN ? Value.of(Domain.NUMBER, text.equals("true") ? "1" : "0") : number();
            case DECIMAL, FLOAT -> string && !NUMBER.matcher(text).matches() ? notFinite() : number();
            case TEXT -> string ? Value.of(Domain.TEXT, text) : null;
            case UUID ->
                string && UUID.matcher(text).matches() ? Value.of(Domain.TEXT, text.toLowerCase(Locale.ROOT)) : null;
            case BINARY -> binary();
            case DATE, DATETIME, INSTANT -> temporal ? Moments.moment(text, type == ColumnType.INSTANT) : null;
            case TIME -> temporal ? Moments.time(text) : null;
            case JSON, ANY -> null;
        };
    }

    private @Nullable Value number() {
        return (kind == Kind.NUMBER || kind == Kind.STRING)
                        && NUMBER.matcher(text).matches()
                ? Value.of(Domain.NUMBER, new BigDecimal(text).toPlainString())
                : null;
    }

    private @Nullable Value notFinite() {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Value.of(Domain.NUMBER, "NaN");
            case "infinity", "+infinity" -> Value.of(Domain.NUMBER, "Infinity");
            case "-infinity" -> Value.of(Domain.NUMBER, "-Infinity");
            default -> null;
        };
    }

    private @Nullable Value binary() {
        return kind == Kind.HEX && text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit)
                ? Value.of(Domain.BINARY, HexFormat.of().parseHex(text))
                : null;
    }

    private static String cure(ColumnType type) {
        return switch (type) {
            case INTEGER, DECIMAL, FLOAT -> "Compare it with a number, such as 12.5.";
            case BOOLEAN -> "Compare it with TRUE or FALSE.";
            case TEXT -> "Compare it with text in single quotes.";
            case UUID -> "Compare it with a UUID such as '123e4567-e89b-12d3-a456-426614174000'.";
            case BINARY -> "Compare it with whole bytes in hex, such as x'00ff'.";
            case DATE, DATETIME ->
                "Compare it with a real date such as '2026-01-02' or '2026-01-02 03:04:05', without an offset.";
            case INSTANT -> "Compare it with a real date such as '2026-01-02' or '2026-01-02 03:04:05+01:00'.";
            case TIME -> "Compare it with a time such as '03:04:05'.";
            case JSON -> "A nested value can only be tested with IS NULL or IS NOT NULL.";
            case ANY -> "Compare it with a value such as 12.5, 'text', TRUE, x'00ff' or DATE '2026-01-02'.";
        };
    }
}
