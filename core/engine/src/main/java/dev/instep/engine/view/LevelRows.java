package dev.instep.engine.view;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.filter.RowFilter;
import dev.instep.engine.key.RowId;
import dev.instep.engine.spec.Embed;
import dev.instep.engine.support.Json;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and renders the rows of one level of a join. Each thread makes its own. */
public final class LevelRows {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Level level;
    private final int[] selected;
    private final boolean remembersLinks;
    private final boolean documents;
    private final @Nullable RowFilter filter;
    private final Content content;
    private final ByteSink out = new ByteSink();

    public LevelRows(Level level) {
        Table table = level.table().table();
        this.level = level;
        this.documents = table.document() != Table.NO_DOCUMENT;
        this.selected =
                level.selection().columns().stream().mapToInt(Integer::intValue).toArray();
        this.remembersLinks = !level.linksByKey();
        this.filter = level.where() == null ? null : level.where().compile(table, name -> Columns.find(table, name));
        this.content = level.spec().columns().isEmpty() && documents
                ? wholeDocument(
                        table.document(),
                        level.spec().embeds().stream().map(Embed::name).toList())
                : RowContent.json(
                        List.copyOf(level.outputs().keySet()),
                        List.copyOf(level.outputs().values()));
    }

    /** An embed takes the place of a field of its name. */
    private static Content wholeDocument(int column, List<String> embeds) {
        return row ->
                embeds.isEmpty() ? RowContent.cell(row, column) : Json.without(RowContent.cell(row, column), embeds);
    }

    /** The links by which a row finds its parents. */
    public List<Link> links(Row row) {
        return Link.of(row, level.columns(), documents, out);
    }

    /** The links by which a row of the parent's table finds this level's rows. */
    public List<Link> linksOfParent(Row parentRow) {
        return Link.of(parentRow, level.parentColumns(), documents, out);
    }

    /** Whether a row of the parent's table holds a subdocument where this level's rows are matched. */
    public boolean isMatchedBySubdocument(Row parentRow) {
        for (int column : level.parentColumns()) {
            if (parentRow.kind(column) == Cell.JSON && parentRow.bytes()[parentRow.start(column)] == '{') {
                return true;
            }
        }
        return false;
    }

    public List<Link> keyAsLink(Row row) {
        return Link.of(row, level.table().table().key(), documents, out);
    }

    public RowId id(Row row) {
        return RowId.of(level.table().table(), row, out);
    }

    /** Whether the level's condition holds. One that cannot be told does, and the row then proves unfit. */
    public boolean accepts(Row row) {
        return filter == null || hasOversize(row) || filter.accepts(row);
    }

    /**
     * The row's own columns, as an object.
     *
     * @throws UnfitRowException if a document cannot hold the row
     */
    public byte[] json(Row row) {
        if (hasOversize(row)) {
            throw RowContent.oversize();
        }
        return requireNonNull(content.of(row));
    }

    private boolean hasOversize(Row row) {
        for (int column : selected) {
            if (row.kind(column) == Cell.OVERSIZE) {
                return true;
            }
        }
        return false;
    }

    /** What a tracker keeps of this version of a row. */
    public byte[] mark(Row row) {
        long digest = MULTIPLIER;
        byte[] bytes = row.bytes();
        for (int column : selected) {
            int start = row.start(column);
            int end = row.end(column);
            digest = mix(digest, ((long) row.kind(column).name().hashCode() << Integer.SIZE) | (end - start));
            int at = start;
            for (; at + Long.BYTES <= end; at += Long.BYTES) {
                digest = mix(digest, (long) WORDS.get(bytes, at));
            }
            long rest = 0;
            for (; at < end; at++) {
                rest = (rest << Byte.SIZE) | (bytes[at] & 0xFF);
            }
            digest = mix(digest, rest);
        }
        return Mark.pack(
                ByteBuffer.allocate(Long.BYTES).putLong(digest).array(), remembersLinks ? links(row) : List.of(), out);
    }

    private static long mix(long digest, long next) {
        long mixed = (digest ^ next) * MULTIPLIER;
        mixed = (mixed ^ (mixed >>> Integer.SIZE)) * MULTIPLIER;
        return mixed ^ (mixed >>> Integer.SIZE);
    }
}
