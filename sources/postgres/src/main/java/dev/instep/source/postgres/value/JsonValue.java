package dev.instep.source.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.ValueText;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** json and jsonb, which the server has validated: the space between tokens goes, and so do needless escapes. */
final class JsonValue extends Value {
    private static final JsonFactory JSON = new JsonFactory();

    JsonValue() {
        super(ColumnType.JSON);
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        int at = start;
        while (at < end) {
            byte next = text[at];
            if (next == '"') {
                at = string(text, at, out);
            } else {
                if (next > ' ') {
                    out.write(next);
                }
                at++;
            }
        }
        return Cell.JSON;
    }

    /** Writes the string that opens here, and gives its end. */
    private static int string(byte[] text, int start, ByteSink out) {
        boolean plain = true;
        int end = start + 1;
        while (text[end] != '"') {
            if (text[end++] == '\\') {
                plain &= text[end] != 'u' && text[end] != '/';
                end++;
            }
        }
        end++;
        String decoded = plain ? null : decode(text, start, end);
        // Half a surrogate pair exists only as an escape.
        if (decoded != null && UTF_8.newEncoder().canEncode(decoded)) {
            ValueText.writeJsonString(out, decoded);
        } else {
            out.write(text, start, end - start);
        }
        return end;
    }

    private static String decode(byte[] text, int start, int end) {
        try (JsonParser parser =
                JSON.createParser(ObjectReadContext.empty(), new String(text, start, end - start, UTF_8))) {
            parser.nextToken();
            return parser.getString();
        }
    }
}
