package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.instep.engine.support.Json;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import dev.instep.spi.target.Fields;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values by which the rows of two joined tables find each other. Equal links have equal bytes, which are stored. */
public final class Link {
    private static final List<Cell> KINDS = List.of(Cell.NUMBER, Cell.BOOLEAN, Cell.TEXT, Cell.TEMPORAL, Cell.BINARY);

    private final byte[] bytes;
    private final int hash;

    public Link(byte[] bytes) {
        this.bytes = bytes;
        this.hash = Arrays.hashCode(bytes);
    }

    /** A row's links: none if a cell is null, and one for each element where a document holds an array. */
    static List<Link> of(Row row, List<Integer> columns, boolean ofDocument, ByteSink out) {
        List<Link> links = new ArrayList<>(1);
        collect(row, columns, ofDocument, 0, out.clear(), links);
        return links;
    }

    private static void collect(
            Row row, List<Integer> columns, boolean ofDocument, int next, ByteSink out, List<Link> links) {
        if (next == columns.size()) {
            links.add(new Link(out.toBytes()));
            return;
        }
        int column = columns.get(next);
        int size = out.size();
        if (row.kind(column) == Cell.JSON) {
            for (Json.Scalar element : Json.scalars(RowContent.cell(row, column))) {
                out.truncate(size);
                append(out, element.kind(), element.text(), 0, element.text().length);
                collect(row, columns, ofDocument, next + 1, out, links);
            }
        } else if (ofDocument && row.kind(column) == Cell.BINARY) {
            // As an array's elements have it, which do not tell it from text.
            byte[] text =
                    Base64.getEncoder().encode(Arrays.copyOfRange(row.bytes(), row.start(column), row.end(column)));
            append(out, Cell.TEXT, text, 0, text.length);
            collect(row, columns, ofDocument, next + 1, out, links);
        } else if (KINDS.contains(row.kind(column))) {
            append(out, row.kind(column), row.bytes(), row.start(column), row.end(column) - row.start(column));
            collect(row, columns, ofDocument, next + 1, out, links);
        }
    }

    private static void append(ByteSink out, Cell kind, byte[] cell, int start, int length) {
        Fields.append(out, new byte[] {(byte) KINDS.indexOf(kind)}, 0, 1);
        Fields.append(out, cell, start, length);
    }

    /** A row of a table that holds just these values, in these columns; null if the link is damaged. */
    public @Nullable Row row(Table table, List<Integer> columns, RowBuilder builder) {
        List<Json.Scalar> cells = cells();
        if (cells.size() != columns.size()) {
            return null;
        }
        for (int column = 0; column < table.columns().size(); column++) {
            int part = columns.indexOf(column);
            if (part >= 0) {
                builder.out().write(cells.get(part).text());
            }
            builder.end(part < 0 ? Cell.ABSENT : cells.get(part).kind());
        }
        return builder.build();
    }

    private List<Json.Scalar> cells() {
        List<Json.Scalar> cells = new ArrayList<>(1);
        List<byte[]> parts = Fields.unpack(bytes);
        for (int i = 0; i + 1 < parts.size(); i += 2) {
            byte[] kind = parts.get(i);
            if (kind.length == 1 && kind[0] >= 0 && kind[0] < KINDS.size()) {
                cells.add(new Json.Scalar(KINDS.get(kind[0]), parts.get(i + 1)));
            }
        }
        return cells;
    }

    /**
     * The same for any two links that a database may take for equal, as it may text in another case or with more
     * spaces behind it. Null for text outside ASCII, of which only the database can tell.
     */
    public @Nullable String folded() {
        StringBuilder folded = new StringBuilder();
        for (Json.Scalar cell : cells()) {
            String text = new String(cell.text(), ISO_8859_1);
            if (cell.kind() == Cell.TEXT) {
                if (!text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
                    return null;
                }
                text = text.stripTrailing().toLowerCase(Locale.ROOT);
            } else if (cell.kind() == Cell.NUMBER && text.contains(".")) {
                text = new BigDecimal(text).stripTrailingZeros().toPlainString();
            }
            folded.append(text).append('\0');
        }
        return folded.toString();
    }

    /**
     * Whether a row that the database gave for the other link is truly that link's. A collection also finds the number 5 when
     * asked for the text, and a large integer's neighbour that is the same as a double.
     */
    public boolean mayEqual(Link other) {
        List<Json.Scalar> mine = cells();
        List<Json.Scalar> theirs = other.cells();
        return mine.size() == theirs.size()
                && IntStream.range(0, mine.size()).allMatch(i -> mayEqual(mine.get(i), theirs.get(i)));
    }

    private static boolean mayEqual(Json.Scalar one, Json.Scalar other) {
        return (isInteger(one) && isInteger(other))
                ? Arrays.equals(one.text(), other.text())
                : (one.kind() == Cell.NUMBER) == (other.kind() == Cell.NUMBER);
    }

    private static boolean isInteger(Json.Scalar cell) {
        return cell.kind() == Cell.NUMBER && new String(cell.text(), ISO_8859_1).matches("-?[1-9][0-9]*");
    }

    /** Not to be changed. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Link link && Arrays.equals(bytes, link.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
