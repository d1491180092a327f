package dev.instep.source.sqlserver.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;

/** Bytes, {@code rowversion} among them. */
enum BinaryValue implements Value {
    FIXED,
    VARYING,
    LARGE;

    @Override
    public ColumnType type() {
        return ColumnType.BINARY;
    }

    /** Trailing zero bytes do not count in a comparison. */
    @Override
    public boolean hasSpellings() {
        return this != FIXED;
    }

    @Override
    public Cell read(ResultSet result, int index, ByteSink out) throws SQLException {
        if (this == LARGE) {
            return LargeValues.bytes(result.getBinaryStream(index), out);
        }
        byte[] value = result.getBytes(index);
        if (value == null) {
            return Cell.NULL;
        }
        out.write(value);
        return Cell.BINARY;
    }

    @Override
    public String literal(Row row, int column) {
        return "0x" + HexFormat.of().formatHex(row.bytes(), row.start(column), row.end(column));
    }

    @Override
    public String equal(String column, String literal) {
        return (inLists() ? column : "CAST(" + column + " AS varbinary(max))") + " = " + literal;
    }

    @Override
    public boolean inLists() {
        return this != LARGE;
    }
}
