package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** CHAR, VARCHAR and the TEXT types. */
final class TextValue extends Value {
    private final SqlType type;
    private final Encoding encoding;
    private final boolean padded;

    TextValue(SqlType type, Encoding encoding) {
        this.type = type;
        this.encoding = encoding;
        padded = type.name().equals("char");
    }

    @Override
    public boolean matches(LoggedType logged) {
        return type.isLoggedAsString(logged);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        int start = out.size();
        encoding.writeUtf8(bytes, from, to, out);
        while (padded && out.size() > start && out.array()[out.size() - 1] == ' ') {
            out.truncate(out.size() - 1);
        }
        return Cell.TEXT;
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (!text.codePoints().allMatch(encoding::holds)) {
            return null;
        }
        // Encoded anew, since the server fails a statement that holds malformed UTF-8.
        String constant = "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
        return type.charset().equals("utf8mb4")
                ? constant
                : "CONVERT(" + constant + " USING " + type.charset() + ") COLLATE " + type.collation();
    }
}
