package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON, made compact, with the server's order of keys and its digits. MariaDB stores text, and MySQL a binary form. */
final class JsonValue extends Value {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final SqlType type;
    private final @Nullable Encoding storedText;

    JsonValue(SqlType type, @Nullable Encoding storedText) {
        this.type = type;
        this.storedText = storedText;
    }

    @Override
    public boolean matches(LoggedType logged) {
        return storedText == null ? logged.code() == LoggedType.JSON : type.isLoggedAsString(logged);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        if (storedText != null) {
            int start = out.size();
            storedText.writeUtf8(bytes, from, to, out);
            String text = new String(out.array(), start, out.size() - start, UTF_8);
            out.truncate(start);
            return compact(text, out);
        }
        BinaryJson.write(bytes, from, to, out);
        return Cell.JSON;
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        if (storedText != null) {
            return super.read(result, index, out);
        }
        String text = result.getString(index);
        return text == null ? Cell.NULL : compact(text, out);
    }

    /** MariaDB can be made to store what is no JSON. That stays text. */
    private static Cell compact(String text, ByteSink out) {
        int start = out.size();
        if (copyTokens(text, out)) {
            return Cell.JSON;
        }
        out.truncate(start);
        out.writeUtf8(text);
        return Cell.TEXT;
    }

    private static boolean copyTokens(String text, ByteSink out) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
            boolean afterValue = false;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (afterValue && !token.isStructEnd()) {
                    out.write(',');
                }
                if (token == JsonToken.PROPERTY_NAME || token == JsonToken.VALUE_STRING) {
                    ValueText.writeJsonString(out, parser.getString());
                } else {
                    out.writeUtf8(parser.getString());
                }
                if (token == JsonToken.PROPERTY_NAME) {
                    out.write(':');
                }
                afterValue = token.isScalarValue() || token.isStructEnd();
                if (afterValue && parser.streamReadContext().inRoot()) {
                    return parser.nextToken() == null;
                }
            }
            return false;
        } catch (JacksonException e) {
            return false;
        }
    }

    @Override
    public String literal(Row row, int column) {
        throw notComparable("JSON");
    }
}
