package dev.instep.source.postgres.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;

/** {@code t} and {@code f}. */
final class BooleanValue extends Value {
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);

    BooleanValue() {
        super(ColumnType.BOOLEAN);
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        out.write(text[start] == 't' ? TRUE : FALSE);
        return Cell.BOOLEAN;
    }
}
