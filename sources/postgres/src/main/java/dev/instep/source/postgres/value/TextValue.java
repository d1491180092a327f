package dev.instep.source.postgres.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;

/** Text, labels, and every type that is given in its own text form. */
final class TextValue extends Value {
    TextValue(ColumnType type) {
        super(type);
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        return copy(text, start, end, out, Cell.TEXT);
    }
}
