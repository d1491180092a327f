package dev.instep.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.key.KeyText;
import dev.instep.engine.state.Outline;
import dev.instep.engine.support.Json;
import dev.instep.engine.view.Records;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.ValueText;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Members and hash fields hold JSON without its quotes. This puts them back, by the column's type. */
final class TypedText {
    /** Instep's own numbers. Twenty-four digits are taken for an ObjectId. */
    private static final Pattern SCALAR =
            Pattern.compile("(?!\\d{24}$)-?(0|[1-9]\\d*)(\\.\\d+)?(e[+-]\\d+)?|true|false");

    private static final byte[] NULL = "null".getBytes(UTF_8);

    private TypedText() {}

    static byte[] members(ColumnType type, List<byte[]> members) {
        ByteSink out = new ByteSink();
        out.write('[');
        for (byte[] member : members) {
            separate(out);
            // An array gives its elements, whose types the column does not tell.
            write(out, type == ColumnType.JSON ? ColumnType.ANY : type, member);
        }
        out.write(']');
        return out.toBytes();
    }

    static byte[] array(List<byte @Nullable []> values) {
        ByteSink out = new ByteSink();
        out.write('[');
        for (byte[] value : values) {
            separate(out);
            out.write(value == null ? NULL : value);
        }
        out.write(']');
        return out.toBytes();
    }

    /** A record as a json view would hold its row. A whole document has no list of fields, so its own are sorted. */
    static byte[] object(List<Outline.Field> declared, byte[] record) {
        Map<String, String> stored = Records.fields(record);
        List<Outline.Field> fields = declared.isEmpty()
                ? stored.keySet().stream()
                        .sorted()
                        .map(name -> new Outline.Field(name, ColumnType.ANY))
                        .toList()
                : declared;
        ByteSink out = new ByteSink();
        out.write('{');
        for (Outline.Field field : fields) {
            separate(out);
            ValueText.writeJsonString(out, field.name());
            out.write(':');
            String text = stored.remove(field.name());
            if (text == null) {
                out.write(NULL);
            } else {
                // A field holds binary as base64, where a member holds hex.
                write(
                        out,
                        field.type() == ColumnType.BINARY ? ColumnType.TEXT : field.type(),
                        text.getBytes(ISO_8859_1));
            }
        }
        if (!stored.isEmpty()) {
            throw UnusableException.damaged();
        }
        out.write('}');
        return out.toBytes();
    }

    private static void separate(ByteSink out) {
        if (out.size() > 1) {
            out.write(',');
        }
    }

    private static void write(ByteSink out, ColumnType type, byte[] text) {
        if (type == ColumnType.JSON ? !Json.isValid(text) : !KeyText.fits(type, text)) {
            throw UnusableException.damaged();
        }
        boolean bare = switch (type) {
            case INTEGER, BOOLEAN, JSON -> true;
            case DECIMAL, FLOAT -> Character.isDigit(text[text.length - 1]);
            case TEXT, UUID, BINARY, DATE, TIME, DATETIME, INSTANT -> false;
            case ANY ->
                (text.length > 0 && (text[0] == '{' || text[0] == '['))
                        ? Json.isValid(text)
                        : SCALAR.matcher(new String(text, ISO_8859_1)).matches();
        };
        if (bare) {
            out.write(text);
        } else {
            ValueText.writeJsonString(out, text, 0, text.length);
        }
    }
}
