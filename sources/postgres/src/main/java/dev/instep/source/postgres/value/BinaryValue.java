package dev.instep.source.postgres.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;

/** A bytea, whose text form is {@code \x} and two hex digits for each byte. */
final class BinaryValue extends Value {
    private static final int PREFIX = 2;

    BinaryValue() {
        super(ColumnType.BINARY);
    }

    @Override
    public Cell cell(byte[] text, int start, int end, ByteSink out) {
        return (end - start - PREFIX) / 2 > RowBuilder.MAX_VALUE_BYTES ? Cell.OVERSIZE : write(text, start, end, out);
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        int to = out.extend((end - start - PREFIX) / 2);
        byte[] bytes = out.array();
        for (int at = start + PREFIX; at < end; at += 2) {
            bytes[to++] = (byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
        }
        return Cell.BINARY;
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        byte[] bytes = result.getBytes(index);
        return bytes == null ? Cell.NULL : copy(bytes, 0, bytes.length, out, Cell.BINARY);
    }

    @Override
    public String literal(Row row, int column) {
        return "'\\x" + HexFormat.of().formatHex(row.bytes(), row.start(column), row.end(column)) + "'";
    }
}
