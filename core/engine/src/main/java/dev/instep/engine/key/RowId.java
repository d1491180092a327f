package dev.instep.engine.key;

import dev.instep.engine.support.Texts;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's identity in its table: its key's cells as a key holds them, parted by colons. */
public final class RowId {
    private final byte[] bytes;
    private final int hash;

    public RowId(byte[] bytes) {
        this.bytes = bytes;
        this.hash = Arrays.hashCode(bytes);
    }

    public static RowId of(Table table, Row row, ByteSink scratch) {
        scratch.clear();
        List<Integer> key = table.key();
        for (int i = 0; i < key.size(); i++) {
            if (i > 0) {
                scratch.write(':');
            }
            KeyText.writeEscaped(scratch, row, key.get(i));
        }
        return new RowId(scratch.toBytes());
    }

    /** A row that holds just this key; null if no row of the table could have this identity. */
    public @Nullable Row keyRow(Table table, RowBuilder builder) {
        byte[][] texts = new byte[table.columns().size()][];
        int start = 0;
        for (int column : table.key()) {
            int end = KeyText.nextColon(bytes, start);
            byte[] text = start > bytes.length ? null : KeyText.unescape(bytes, start, end);
            if (text == null || !KeyText.fits(table.columns().get(column).type(), text)) {
                return null;
            }
            texts[column] = text;
            start = end + 1;
        }
        return start > bytes.length ? KeyText.row(table, texts, builder) : null;
    }

    /** Not to be changed. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowId id && Arrays.equals(bytes, id.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Texts.printable(bytes);
    }
}
