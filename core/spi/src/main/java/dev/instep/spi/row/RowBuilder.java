package dev.instep.spi.row;

import java.util.Arrays;

/**
 * Builds rows cell by cell, in column order: write a value to {@link #out()}, then {@link #end} it. Reused from row to
 * row, and not thread-safe.
 */
public final class RowBuilder {
    public static final int MAX_VALUE_BYTES = 64 << 20;
    private static final int MAX_ROW_BYTES = (1 << (Integer.SIZE - Row.KIND_BITS)) - 1;

    private final ByteSink out = new ByteSink();
    private int[] words = new int[16];
    private int cells;
    private int cellStart;

    public ByteSink out() {
        return out;
    }

    /** Ends the current cell with what was written since the last one. */
    @SuppressWarnings("EnumOrdinal") // Rows live only in memory.
    public RowBuilder end(Cell kind) {
        Cell stored = kind;
        if (out.size() - cellStart > MAX_VALUE_BYTES || out.size() > MAX_ROW_BYTES) {
            out.truncate(cellStart);
            stored = Cell.OVERSIZE;
        }
        if (cells == words.length) {
            words = Arrays.copyOf(words, cells * 2);
        }
        cellStart = out.size();
        words[cells++] = cellStart << Row.KIND_BITS | stored.ordinal();
        return this;
    }

    public RowBuilder add(Cell kind, String text) {
        out.writeUtf8(text);
        return end(kind);
    }

    public RowBuilder add(long number) {
        out.writeLong(number);
        return end(Cell.NUMBER);
    }

    public RowBuilder copy(Row row, int column) {
        out.write(row.bytes(), row.start(column), row.end(column) - row.start(column));
        return end(row.kind(column));
    }

    /** Gives the row and starts the next. */
    public Row build() {
        int index = out.size();
        byte[] bytes = new byte[index + cells * Integer.BYTES];
        System.arraycopy(out.array(), 0, bytes, 0, index);
        for (int cell = 0; cell < cells; cell++) {
            Row.WORD.set(bytes, index + cell * Integer.BYTES, words[cell]);
        }
        out.clear();
        cells = 0;
        cellStart = 0;
        return new Row(bytes, index);
    }
}
