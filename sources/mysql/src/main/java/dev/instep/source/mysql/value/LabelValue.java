package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * ENUM as its label, and SET as a JSON array of labels. The log holds a number. A label whose spelling in the catalog is
 * in doubt is left absent, so that the row is read from the table.
 */
final class LabelValue extends Value {
    private final SqlType type;
    private final boolean set;

    /** Each label in UTF-8; null where it is in doubt. */
    private final byte[] @Nullable [] labels;

    LabelValue(SqlType type) {
        this.type = type;
        set = type.name().equals("set");
        labels = type.labels().stream()
                .map(label -> type.isDoubtful(label) ? null : label.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == (set ? LoggedType.SET : LoggedType.ENUM);
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        long number = Bytes.little(bytes, from, to - from);
        if (set) {
            return decodeSet(number, out);
        }
        if (number == 0) {
            return Cell.TEXT;
        }
        byte[] label = label((int) number - 1);
        if (label == null) {
            return Cell.ABSENT;
        }
        out.write(label);
        return Cell.TEXT;
    }

    private Cell decodeSet(long mask, ByteSink out) {
        int start = out.size();
        out.write('[');
        for (long left = mask; left != 0; left &= left - 1) {
            byte[] label = label(Long.numberOfTrailingZeros(left));
            if (label == null) {
                out.truncate(start);
                return Cell.ABSENT;
            }
            writeMember(label, 0, label.length, start, out);
        }
        out.write(']');
        return Cell.JSON;
    }

    private byte @Nullable [] label(int index) {
        return index < labels.length ? labels[index] : null;
    }

    /** An empty label is left out, since a query's text cannot show it. */
    private static void writeMember(byte[] bytes, int from, int to, int arrayStart, ByteSink out) {
        if (to > from) {
            if (out.size() > arrayStart + 1) {
                out.write(',');
            }
            ValueText.writeJsonString(out, bytes, from, to);
        }
    }

    @Override
    public String select(String column) {
        return type.charset().equals("utf8mb4") ? column : "CONVERT(" + column + " USING utf8mb4)";
    }

    @Override
    Cell convert(byte[] sent, ByteSink out) {
        if (!set) {
            out.write(sent);
            return Cell.TEXT;
        }
        int start = out.size();
        out.write('[');
        int from = 0;
        for (int at = 0; at <= sent.length; at++) {
            if (at == sent.length || sent[at] == ',') {
                writeMember(sent, from, at, start, out);
                from = at + 1;
            }
        }
        out.write(']');
        return Cell.JSON;
    }

    /** The number, by which the index sorts. */
    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        if (set) {
            return mask(text);
        }
        int index = type.labels().indexOf(text);
        if (index >= 0 || text.isEmpty()) {
            return Integer.toString(index + 1);
        }
        boolean unlisted =
                type.charset().equals("utf8mb4") && type.labels().stream().anyMatch(type::isDoubtful);
        return unlisted ? "_utf8mb4 " + hex(row, column) : null;
    }

    private @Nullable String mask(String array) {
        long mask = 0;
        ByteSink scratch = new ByteSink();
        for (int index = 0; index < labels.length; index++) {
            ValueText.writeJsonString(scratch.clear(), type.labels().get(index));
            mask |= array.contains(new String(scratch.toBytes(), UTF_8)) ? 1L << index : 0;
        }
        decodeSet(mask, scratch.clear());
        return array.equals(new String(scratch.toBytes(), UTF_8)) ? Long.toUnsignedString(mask) : null;
    }

    /** The server takes a set's 64th member for a sign. */
    @Override
    public String equal(String column, String literal) {
        return (inLists() ? column : "CAST(" + column + " AS UNSIGNED)") + " = " + literal;
    }

    @Override
    public boolean inLists() {
        return !set || labels.length < Long.SIZE;
    }

    /** An index on an ENUM serves equality only. */
    @Override
    public String after(String column, String literal) {
        if (set) {
            return "CAST(" + column + " AS UNSIGNED) > " + literal;
        }
        int next = Integer.parseInt(literal) + 1;
        return next > labels.length
                ? "FALSE"
                : IntStream.rangeClosed(next, labels.length)
                        .mapToObj(Integer::toString)
                        .collect(joining(",", column + " IN (", ")"));
    }
}
