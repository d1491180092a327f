package dev.instep.engine.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cell as it stands in a key or a member, and back. */
public final class KeyText {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final String SPECIAL = "NaN|-?[Ii]nfinity";
    private static final String DATE = "[+-]?\\d{4,}-\\d\\d-\\d\\d";
    private static final String TIME = "\\d{2,}:\\d\\d:\\d\\d(\\.\\d+)?";
    private static final Pattern SPECIALS = Pattern.compile(SPECIAL);
    private static final Map<ColumnType, Pattern> FORMS = Map.of(
            ColumnType.DECIMAL, Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?|" + SPECIAL),
            ColumnType.FLOAT, Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?(e[+-]\\d+)?|" + SPECIAL),
            ColumnType.BOOLEAN, Pattern.compile("true|false"),
            ColumnType.UUID, Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
            ColumnType.BINARY, Pattern.compile("[0-9a-f]*"),
            ColumnType.DATE, Pattern.compile(DATE + "|" + SPECIAL),
            ColumnType.TIME, Pattern.compile("-?" + TIME),
            ColumnType.DATETIME, Pattern.compile(DATE + "T" + TIME + "|" + SPECIAL),
            ColumnType.INSTANT, Pattern.compile(DATE + "T" + TIME + "Z?|" + SPECIAL));

    private KeyText() {}

    /** Writes a cell as a member holds it. */
    public static void write(ByteSink out, Row row, int column) {
        byte[] bytes = row.bytes();
        int start = row.start(column);
        int end = row.end(column);
        if (row.kind(column) != Cell.BINARY) {
            out.write(bytes, start, end - start);
            return;
        }
        for (int at = start; at < end; at++) {
            out.write(HEX[bytes[at] >> 4 & 0xF]);
            out.write(HEX[bytes[at] & 0xF]);
        }
    }

    /** Writes a cell as a key holds it: without a colon, so that colons can part a key's values. */
    public static void writeEscaped(ByteSink out, Row row, int column) {
        Cell kind = row.kind(column);
        if (kind == Cell.NUMBER || kind == Cell.BINARY) {
            write(out, row, column);
        } else {
            escape(out, row.bytes(), row.start(column), row.end(column));
        }
    }

    public static void escape(ByteSink out, byte[] text, int start, int end) {
        int plainFrom = start;
        for (int at = start; at < end; at++) {
            if (text[at] == ':' || text[at] == '%') {
                out.write(text, plainFrom, at - plainFrom);
                out.writeUtf8(text[at] == ':' ? "%3A" : "%25");
                plainFrom = at + 1;
            }
        }
        out.write(text, plainFrom, end - plainFrom);
    }

    /** Undoes {@link #escape}; null if that could not have written this. */
    public static byte @Nullable [] unescape(byte[] text, int start, int end) {
        byte[] plain = new byte[end - start];
        int size = 0;
        int at = start;
        while (at < end) {
            byte next = text[at++];
            if (next == ':') {
                return null;
            }
            if (next == '%') {
                int code = at + 2 <= end ? text[at] << 8 | text[at + 1] : 0;
                if (code != ('3' << 8 | 'A') && code != ('2' << 8 | '5')) {
                    return null;
                }
                next = (byte) (text[at] == '3' ? ':' : '%');
                at += 2;
            }
            plain[size++] = next;
        }
        return size == plain.length ? plain : Arrays.copyOf(plain, size);
    }

    /** Where the first colon from {@code start} on is, or the end. */
    public static int nextColon(byte[] text, int start) {
        int at = start;
        while (at < text.length && text[at] != ':') {
            at++;
        }
        return at;
    }

    /** Whether a column of this type can give this text. */
    public static boolean fits(ColumnType type, byte[] text) {
        if (type == ColumnType.INTEGER) {
            return isInteger(text);
        }
        Pattern form = FORMS.get(type);
        if (form == null) {
            return Arrays.equals(text, new String(text, UTF_8).getBytes(UTF_8));
        }
        return form.matcher(new String(text, ISO_8859_1)).matches()
                && (type != ColumnType.BINARY || text.length % 2 == 0);
    }

    private static boolean isInteger(byte[] text) {
        int first = text.length > 0 && text[0] == '-' ? 1 : 0;
        for (int at = first; at < text.length; at++) {
            if (text[at] < '0' || text[at] > '9') {
                return false;
            }
        }
        return text.length > first && (text[first] != '0' || text.length == 1);
    }

    /** A row that holds only the cells for which a text is given. Each text {@link #fits} its column. */
    public static Row row(Table table, byte[] @Nullable [] texts, RowBuilder builder) {
        for (int column = 0; column < texts.length; column++) {
            byte[] text = texts[column];
            if (text == null) {
                builder.end(Cell.ABSENT);
            } else {
                Cell kind = kind(table.columns().get(column).type(), text);
                builder.out().write(kind == Cell.BINARY ? HexFormat.of().parseHex(new String(text, US_ASCII)) : text);
                builder.end(kind);
            }
        }
        return builder.build();
    }

    private static Cell kind(ColumnType type, byte[] text) {
        return switch (type) {
            case INTEGER -> Cell.NUMBER;
            case DECIMAL, FLOAT -> isSpecial(text) ? Cell.TEXT : Cell.NUMBER;
            case DATE, TIME, DATETIME, INSTANT -> isSpecial(text) ? Cell.TEXT : Cell.TEMPORAL;
            case BOOLEAN -> Cell.BOOLEAN;
            case BINARY -> Cell.BINARY;
            case JSON -> Cell.JSON;
            case TEXT, UUID, ANY -> Cell.TEXT;
        };
    }

    private static boolean isSpecial(byte[] text) {
        return SPECIALS.matcher(new String(text, ISO_8859_1)).matches();
    }
}
