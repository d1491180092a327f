package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;

/** BINARY, VARBINARY, the BLOB types, and geometry as stored: a four-byte SRID, then WKB. */
final class BinaryValue extends Value {
    private final SqlType type;
    private final int fixedLength;

    BinaryValue(SqlType type) {
        this.type = type;
        fixedLength = type.name().equals("binary") ? type.size() : 0;
    }

    @Override
    public boolean matches(LoggedType logged) {
        return type.isLoggedAsString(logged);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        if (to - from > RowBuilder.MAX_VALUE_BYTES) {
            return Cell.OVERSIZE;
        }
        out.write(bytes, from, to - from);
        // The log leaves out a BINARY's trailing zeros.
        for (int length = to - from; length < fixedLength; length++) {
            out.write(0);
        }
        return Cell.BINARY;
    }

    @Override
    public String literal(Row row, int column) {
        return hex(row, column);
    }
}
