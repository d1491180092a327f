package dev.instep.source.postgres.value;

import dev.instep.source.jdbc.ColumnCodec;
import dev.instep.source.postgres.server.Quote;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One type's way from its text form to a cell, and back to a constant. Stateless. */
public abstract class Value implements ColumnCodec {
    private static final String FORM = " read as ";
    private static final int ARRAY_SUFFIX_CHARS = "[,]".length();

    private final ColumnType type;

    Value(ColumnType type) {
        this.type = type;
    }

    /**
     * A column that {@link #of} can read.
     *
     * @param declared its type as the table declares it
     * @param form the name of the built-in type whose text form it has, or an {@link #arrayForm}
     */
    public static Column column(String name, boolean nullable, String declared, String form) {
        return new Column(name, ofForm(form).type, nullable, declared.equals(form) ? form : declared + FORM + form);
    }

    public static String arrayForm(String elementForm, String delimiter) {
        return elementForm + "[" + delimiter + "]";
    }

    public static Value of(Column column) {
        int at = column.sourceType().lastIndexOf(FORM);
        return ofForm(column.sourceType().substring(at < 0 ? 0 : at + FORM.length()));
    }

    private static Value ofForm(String form) {
        if (form.endsWith("]")) {
            int suffix = form.length() - ARRAY_SUFFIX_CHARS;
            return new ArrayValue(ofForm(form.substring(0, suffix)), (byte) form.charAt(suffix + 1));
        }
        return switch (form) {
            case "int2", "int4", "int8", "oid" -> new NumberValue(ColumnType.INTEGER, false);
            case "numeric" -> new NumberValue(ColumnType.DECIMAL, false);
            case "float4", "float8" -> new NumberValue(ColumnType.FLOAT, form.equals("float4"));
            case "bool" -> new BooleanValue();
            case "bytea" -> new BinaryValue();
            case "date" -> new TemporalValue(ColumnType.DATE);
            case "time" -> new TemporalValue(ColumnType.TIME);
            case "timestamp" -> new TemporalValue(ColumnType.DATETIME);
            case "timestamptz" -> new TemporalValue(ColumnType.INSTANT);
            case "json", "jsonb" -> new JsonValue();
            case "uuid" -> new TextValue(ColumnType.UUID);
            default -> new TextValue(ColumnType.TEXT);
        };
    }

    /** Writes the cell for a text form in UTF-8, and gives its kind. */
    public Cell cell(byte[] text, int start, int end, ByteSink out) {
        return end - start > RowBuilder.MAX_VALUE_BYTES ? Cell.OVERSIZE : write(text, start, end, out);
    }

    abstract Cell write(byte[] text, int start, int end, ByteSink out);

    /** A text form for a cell's text, which the server may yet turn down; null if it surely would. */
    @Nullable
    String input(String cell) {
        return cell;
    }

    /** For every type but bytea, the driver's bytes are the text form as it came. */
    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        byte[] text = result.getBytes(index);
        return text == null ? Cell.NULL : cell(text, 0, text.length, out);
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String cell = row.text(column);
        String input = cell.indexOf('\0') < 0 ? input(cell) : null;
        return input == null ? null : Quote.text(input);
    }

    static Cell copy(byte[] text, int start, int end, ByteSink out, Cell kind) {
        out.write(text, start, end - start);
        return kind;
    }

    static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
