package dev.instep.source.mysql.value;

import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parsed {@link Column#sourceType()}, such as {@code varchar(20) character set latin1 collate latin1_bin}. Decoding
 * depends on nothing else, so a stored layout decodes as it did when it was described.
 *
 * @param size the first number in brackets, else 0
 * @param scale the second, else 0
 * @param labels those of an ENUM or SET
 * @param charset empty if the type has none
 */
public record SqlType(
        String name, int size, int scale, List<String> labels, boolean unsigned, String charset, String collation) {
    private static final Pattern HEAD = Pattern.compile("(\\w*)(?:\\((\\d+)(?:,(\\d+))?\\))?");
    private static final Pattern CHARSET = Pattern.compile(" character set (\\w+) collate (\\w+)$");

    public static String spell(String columnType, String charset, String collation) {
        return charset.isEmpty() ? columnType : columnType + " character set " + charset + " collate " + collation;
    }

    public static SqlType parse(String text) {
        Matcher head = HEAD.matcher(text);
        String name = head.lookingAt() ? head.group(1) : "";
        Matcher charset = CHARSET.matcher(text);
        boolean hasCharset = charset.find();
        boolean labelled = name.equals("enum") || name.equals("set");
        return new SqlType(
                name,
                head.group(2) == null ? 0 : Integer.parseInt(head.group(2)),
                head.group(3) == null ? 0 : Integer.parseInt(head.group(3)),
                labelled ? labels(text) : List.of(),
                !labelled && text.contains(" unsigned"),
                hasCharset ? charset.group(1) : "",
                hasCharset ? charset.group(2) : "");
    }

    /** The kind of value that views see; null for a type that cannot be read. */
    public @Nullable ColumnType kind() {
        return switch (name) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "bit" -> ColumnType.INTEGER;
            case "year" -> size == 2 ? null : ColumnType.INTEGER;
            case "decimal" -> ColumnType.DECIMAL;
            case "float", "double" -> ColumnType.FLOAT;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "inet4", "inet6" ->
                ColumnType.TEXT;
            case "uuid" -> ColumnType.UUID;
            case "binary",
                    "varbinary",
                    "tinyblob",
                    "blob",
                    "mediumblob",
                    "longblob",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> ColumnType.BINARY;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "datetime" -> ColumnType.DATETIME;
            case "timestamp" -> ColumnType.INSTANT;
            case "json", "set", "vector" -> ColumnType.JSON;
            default -> null;
        };
    }

    /** Whether the catalog may have misspelt the label: it gives '?' for each character beyond three bytes of UTF-8. */
    public boolean isDoubtful(String label) {
        return switch (charset) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> label.contains("?");
            case "binary", "" -> !label.matches("[ -~&&[^?\\\\]]*");
            default -> false;
        };
    }

    /** Whether a table map's column is this string type, in any character set. */
    boolean isLoggedAsString(LoggedType logged) {
        boolean sameLength = size == 0 ? logged.size() == 0 : logged.size() % size == 0 && logged.size() / size <= 5;
        return switch (name) {
            case "char", "binary" -> logged.code() == LoggedType.STRING && sameLength;
            case "varchar", "varbinary" ->
                (logged.code() == LoggedType.VARCHAR && sameLength) || logged.code() == LoggedType.VARCHAR_COMPRESSED;
            case "tinytext", "tinyblob" -> isBlob(logged, 1);
            case "text", "blob" -> isBlob(logged, 2);
            case "mediumtext", "mediumblob" -> isBlob(logged, 3);
            case "longtext", "longblob", "json" -> isBlob(logged, 4);
            default -> logged.code() == LoggedType.GEOMETRY;
        };
    }

    private static boolean isBlob(LoggedType logged, int lengthBytes) {
        return (logged.code() == LoggedType.BLOB || logged.code() == LoggedType.BLOB_COMPRESSED)
                && logged.size() == lengthBytes;
    }

    private static List<String> labels(String text) {
        List<String> labels = new ArrayList<>();
        StringBuilder label = new StringBuilder();
        boolean quoted = false;
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (!quoted) {
                quoted = next == '\'';
                // A label that is no text is listed as x'FF'.
                label.append(quoted && text.charAt(at - 2) == 'x' ? "?" : "");
            } else if (next == '\\') {
                char escaped = text.charAt(at++);
                int known = "0nrZ".indexOf(escaped);
                label.append(known < 0 ? escaped : "\0\n\r\032".charAt(known));
            } else if (next != '\'') {
                label.append(next);
            } else if (text.startsWith("'", at)) {
                label.append(text.charAt(at++));
            } else {
                labels.add(label.toString());
                label.setLength(0);
                quoted = false;
            }
        }
        return List.copyOf(labels);
    }
}
