package dev.instep.source.sqlserver.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Types that are shown as text but sorted by rules of their own, so that their constants must be cast. */
enum IdentifierValue implements Value {
    GUID("uniqueidentifier", "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"),
    HIERARCHY("hierarchyid", "/((0|-?[1-9][0-9]{0,14})[./])*+(?<=/)");

    private final String cast;
    private final Pattern form;

    IdentifierValue(String cast, String form) {
        this.cast = cast;
        this.form = Pattern.compile(form);
    }

    @Override
    public ColumnType type() {
        return this == GUID ? ColumnType.UUID : ColumnType.TEXT;
    }

    @Override
    public String select(String column) {
        return this == GUID ? column : "CAST(" + column + " AS nvarchar(4000))";
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        String value = result.getString(index);
        if (value == null) {
            return Cell.NULL;
        }
        out.writeUtf8(value.toLowerCase(Locale.ROOT));
        return Cell.TEXT;
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        return form.matcher(text).matches() ? "CAST('" + text + "' AS " + cast + ")" : null;
    }
}
