package dev.instep.source.sqlserver.value;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, as {@link Column#sourceType()} holds it.
 *
 * @param size the declared length or precision; {@link #MAX} for {@code (max)}; 0 where the type has none
 * @param collation empty for what is not text
 */
public record SqlType(String name, int size, int scale, String collation) {
    static final int MAX = -1;
    private static final Pattern TEXT = Pattern.compile("(\\w+)(?:\\((max|\\d+)(?:,(\\d+))?\\))?(?: COLLATE (\\w+))?");

    /** From the columns of {@code sys.columns}. A CLR type has no name there. */
    public static SqlType of(String name, int maxBytes, int precision, int scale, String collation) {
        return switch (name) {
            case "decimal", "numeric" -> new SqlType(name, precision, scale, "");
            case "char", "varchar" -> new SqlType(name, maxBytes, 0, collation);
            case "nchar", "nvarchar" -> new SqlType(name, maxBytes == MAX ? MAX : maxBytes / 2, 0, collation);
            case "binary", "varbinary" -> new SqlType(name, maxBytes, 0, "");
            default -> new SqlType(name.isEmpty() ? "clr" : name, 0, 0, "");
        };
    }

    public static SqlType parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a type of SQL Server: " + text);
        }
        String size = Objects.requireNonNullElse(parts.group(2), "0");
        return new SqlType(
                parts.group(1),
                size.equals("max") ? MAX : Integer.parseInt(size),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0")),
                Objects.requireNonNullElse(parts.group(4), ""));
    }

    public String text() {
        return name
                + (size == 0 ? "" : size == MAX ? "(max)" : "(" + size + (scale == 0 ? "" : "," + scale) + ")")
                + (collation.isEmpty() ? "" : " COLLATE " + collation);
    }

    public Value value() {
        return switch (name) {
            case "bit" -> NumberValues.BIT;
            case "tinyint", "smallint", "int", "bigint" -> NumberValues.INTEGER;
            case "decimal", "numeric" -> NumberValues.decimal(size, scale);
            case "money", "smallmoney" -> NumberValues.decimal(19, 4);
            case "real" -> NumberValues.REAL;
            case "float" -> NumberValues.DOUBLE;
            case "date" -> TemporalValue.DATE;
            case "time" -> TemporalValue.TIME;
            case "datetime", "smalldatetime" -> TemporalValue.DATETIME;
            case "datetime2" -> TemporalValue.DATETIME2;
            case "datetimeoffset" -> TemporalValue.DATETIMEOFFSET;
            case "nchar", "nvarchar" -> new TextValue(size, "");
            case "char", "varchar" -> new TextValue(size, collation);
            case "binary", "timestamp" -> BinaryValue.FIXED;
            case "varbinary" -> size == MAX ? BinaryValue.LARGE : BinaryValue.VARYING;
            case "image" -> BinaryValue.LARGE;
            case "uniqueidentifier" -> IdentifierValue.GUID;
            case "hierarchyid" -> IdentifierValue.HIERARCHY;
            case "json" -> new JsonValue();
            default -> new TextValue(MAX, "");
        };
    }
}
