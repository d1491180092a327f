package dev.instep.source.sqlserver.value;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Text, and every type that is given in the server's own text form. The server converts it to Unicode.
 *
 * @param length the declared length, or {@link SqlType#MAX}
 * @param narrowCollation the collation of a {@code char} or {@code varchar}; else empty
 */
record TextValue(int length, String narrowCollation) implements Value {
    private static final int MAX_INLINE_CHARS = 4000;

    @Override
    public ColumnType type() {
        return ColumnType.TEXT;
    }

    @Override
    public boolean hasSpellings() {
        return true;
    }

    @Override
    public String select(String column) {
        return length != SqlType.MAX && narrowCollation.isEmpty()
                ? column
                : "CAST(" + column + " AS " + unicode(length) + ")";
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        if (length == SqlType.MAX) {
            return LargeValues.text(result.getCharacterStream(index), out);
        }
        String value = result.getString(index);
        if (value == null) {
            return Cell.NULL;
        }
        out.writeUtf8(value);
        return Cell.TEXT;
    }

    /**
     * Hexadecimal, because a quoted constant loses a backslash that ends a line. For a narrow column it is narrowed
     * too: against Unicode the column would be compared by other rules than it is sorted by, and a scan would skip rows.
     */
    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (length != SqlType.MAX && text.length() > length) {
            return null;
        }
        String wide =
                "CAST(0x" + HexFormat.of().formatHex(text.getBytes(UTF_16LE)) + " AS " + unicode(text.length()) + ")";
        return length == SqlType.MAX || narrowCollation.isEmpty()
                ? wide
                : "CAST(" + wide + " COLLATE " + narrowCollation + " AS varchar(8000))";
    }

    /** Several of the large types have no equality of their own. */
    @Override
    public String equal(String column, String literal) {
        return (inLists() ? column : select(column)) + " = " + literal;
    }

    @Override
    public boolean inLists() {
        return length != SqlType.MAX;
    }

    private static String unicode(int chars) {
        return "nvarchar(" + (chars == SqlType.MAX || chars > MAX_INLINE_CHARS ? "max" : MAX_INLINE_CHARS) + ")";
    }
}
