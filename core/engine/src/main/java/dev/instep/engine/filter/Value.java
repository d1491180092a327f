package dev.instep.engine.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cell or a literal in a form that orders and hashes: two numbers, then a range of bytes. Equal values have equal
 * forms. One instance is pointed at row after row, so that testing a row allocates nothing.
 *
 * <p>A number is its sign, its count of whole digits and its digits. A moment is its date and its time of day. Text is
 * its UTF-8, whose byte order is the order of code points.
 */
final class Value implements Comparable<Value> {
    private static final long INFINITY = Long.MAX_VALUE - 1;
    private static final long NOT_A_NUMBER = Long.MAX_VALUE;
    private static final byte[] ONE = {'1'};

    private Domain domain = Domain.NONE;
    private long major;
    private long minor;
    private byte[] bytes = ONE;
    private int start;
    private int end;

    /** The value of text in the form that cells of this domain have. */
    static Value of(Domain domain, String rendered) {
        return of(domain, rendered.getBytes(UTF_8));
    }

    static Value of(Domain domain, byte[] rendered) {
        return new Value().read(domain, rendered, 0, rendered.length);
    }

    /** Becomes a cell's value. */
    Value read(Row row, int column, ColumnType type) {
        Cell kind = row.kind(column);
        byte[] cells = row.bytes();
        int from = row.start(column);
        int to = row.end(column);
        Domain own = switch (kind) {
            case ABSENT, NULL, JSON, OVERSIZE -> Domain.NONE;
            case NUMBER -> Domain.NUMBER;
            case BOOLEAN -> Domain.BOOLEAN;
            case TEXT -> type == ColumnType.ANY ? Domain.TEXT : Domain.of(type);
            case TEMPORAL -> Moments.hasDate(cells, from, to) ? Domain.MOMENT : Domain.TIME;
            case BINARY -> Domain.BINARY;
        };
        read(own, cells, from, to);
        if (own == Domain.BOOLEAN && type != ColumnType.ANY) {
            domain = Domain.NUMBER;
        }
        return this;
    }

    private Value read(Domain own, byte[] text, int from, int to) {
        domain = own;
        set(0, 0, text, 0, 0);
        switch (own) {
            case NONE -> {}
            case TEXT, BINARY -> set(0, 0, text, from, to);
            case BOOLEAN -> readNumber(ONE, 0, text[from] == 't' ? 1 : 0);
            case NUMBER, MOMENT, TIME -> readOrdered(text, from, to);
        }
        return this;
    }

    private void readOrdered(byte[] text, int from, int to) {
        byte last = to == from ? 0 : text[to - 1];
        if (last == 'y') {
            major = text[from] == '-' ? -INFINITY : INFINITY;
        } else if (last == 'N') {
            major = NOT_A_NUMBER;
        } else if (domain == Domain.NUMBER) {
            readNumber(text, from, to);
        } else if (domain == Domain.TIME) {
            minor = Moments.nanos(text, from, to);
        } else {
            int dateEnd = indexOf('T', text, from, to);
            major = Moments.day(text, from, dateEnd);
            minor = dateEnd == to ? 0 : Moments.nanos(text, dateEnd + 1, to);
        }
    }

    private void readNumber(byte[] text, int from, int to) {
        if (indexOf('e', text, from, to) < to) {
            byte[] plain = new BigDecimal(new String(text, from, to - from, UTF_8))
                    .toPlainString()
                    .getBytes(UTF_8);
            readNumber(plain, 0, plain.length);
            return;
        }
        int sign = from < to && text[from] == '-' ? -1 : 1;
        int first = sign < 0 ? from + 1 : from;
        while (first < to && text[first] == '0') {
            first++;
        }
        int point = indexOf('.', text, first, to);
        int last = to;
        while (last > point && (text[last - 1] == '0' || text[last - 1] == '.')) {
            last--;
        }
        set(first == last ? 0 : sign, (long) sign * (point - first), text, first, last);
    }

    private static int indexOf(char wanted, byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] != wanted) {
            at++;
        }
        return at;
    }

    private void set(long newMajor, long newMinor, byte[] text, int from, int to) {
        major = newMajor;
        minor = newMinor;
        bytes = text;
        start = from;
        end = to;
    }

    Domain domain() {
        return domain;
    }

    /** What the value means as a condition. */
    Truth truth() {
        return domain == Domain.NUMBER || domain == Domain.BOOLEAN ? Truth.of(major != 0) : Truth.UNKNOWN;
    }

    /** Orders two values of one domain. */
    @Override
    public int compareTo(Value other) {
        if (major != other.major) {
            return Long.compare(major, other.major);
        }
        if (minor != other.minor) {
            return Long.compare(minor, other.minor);
        }
        int order = Arrays.compareUnsigned(bytes, start, end, other.bytes, other.start, other.end);
        return major < 0 ? -order : order;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value value && domain == value.domain && compareTo(value) == 0;
    }

    @Override
    public int hashCode() {
        int hash = Long.hashCode(major) * 31 + Long.hashCode(minor);
        for (int at = start; at < end; at++) {
            hash = hash * 31 + bytes[at];
        }
        return hash;
    }
}
