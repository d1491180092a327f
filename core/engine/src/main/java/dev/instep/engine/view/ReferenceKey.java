package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.instep.engine.key.KeyText;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.target.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files a row under the parent that it refers to.
 *
 * <p>The database matches text under its collation, so 'West ' may refer to 'west'. Plain ASCII is folded so that all
 * it could equal is filed together. Any other text is filed under {@link #UNFOLDED}, which every search includes.
 */
public final class ReferenceKey implements Projection {
    public static final Entry UNFOLDED = new Entry("%".getBytes(US_ASCII), Entry.EMPTY, null);

    private final List<Integer> columns;
    private final ByteSink out = new ByteSink();

    ReferenceKey(List<Integer> columns) {
        this.columns = columns;
    }

    @Override
    public List<Integer> columns() {
        return columns;
    }

    @Override
    public List<Entry> entries(Row row) {
        Entry place = place(row);
        return place == null ? List.of() : List.of(place.with(Entry.EMPTY));
    }

    @Override
    public @Nullable Entry place(Row row) {
        out.clear();
        boolean folded = true;
        for (int i = 0; i < columns.size(); i++) {
            int column = columns.get(i);
            if (row.kind(column) == Cell.NULL) {
                return null;
            }
            if (i > 0) {
                out.write(':');
            }
            int start = out.size();
            KeyText.writeEscaped(out, row, column);
            folded &= row.kind(column) != Cell.TEXT || fold(start);
        }
        return folded ? new Entry(out.toBytes(), Entry.EMPTY, null) : UNFOLDED;
    }

    private boolean fold(int start) {
        byte[] bytes = out.array();
        int end = start;
        for (int at = start; at < out.size(); at++) {
            if (bytes[at] < ' ' || bytes[at] > '~') {
                return false;
            }
            bytes[at] = (byte) Character.toLowerCase(bytes[at]);
            end = bytes[at] == ' ' ? end : at + 1;
        }
        out.truncate(end);
        return true;
    }
}
