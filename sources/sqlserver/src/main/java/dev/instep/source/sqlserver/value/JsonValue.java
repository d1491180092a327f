package dev.instep.source.sqlserver.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import java.io.StringWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** The {@code json} type of SQL Server 2025, made compact. Numbers keep their digits. */
record JsonValue() implements Value {
    private static final TextValue TEXT = new TextValue(SqlType.MAX, "");
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
            .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .build();

    @Override
    public ColumnType type() {
        return ColumnType.JSON;
    }

    @Override
    public String select(String column) {
        return TEXT.select(column);
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        int start = out.size();
        Cell kind = TEXT.read(result, index, out);
        if (kind != Cell.TEXT) {
            return kind;
        }
        StringWriter compact = new StringWriter();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), out.array(), start, out.size() - start);
                JsonGenerator generator = JSON.createGenerator(ObjectWriteContext.empty(), compact)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    generator.writeNumber(parser.getString());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        }
        out.truncate(start);
        out.writeUtf8(compact.toString());
        return Cell.JSON;
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        return TEXT.literal(row, column);
    }

    @Override
    public String equal(String column, String literal) {
        return TEXT.equal(column, literal);
    }

    @Override
    public boolean inLists() {
        return false;
    }
}
