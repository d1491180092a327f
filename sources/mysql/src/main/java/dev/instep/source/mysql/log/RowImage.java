package dev.instep.source.mysql.log;

import dev.instep.source.mysql.value.Bytes;
import java.util.Arrays;

/** Finds where each cell of a logged row lies, without decoding any. Reused from row to row. */
final class RowImage {
    static final int NULL = -1;
    static final int ABSENT = -2;

    /** The offset of each column's value, or {@link #NULL} or {@link #ABSENT}. */
    final int[] starts;

    final int[] ends;

    private final int[] widths;
    private final boolean[] present;
    private int presentCount;

    RowImage(int[] widths) {
        this.widths = widths;
        starts = new int[widths.length];
        ends = new int[widths.length];
        present = new boolean[widths.length];
    }

    /** Reads which columns an event's images hold, and gives the offset after that bitmap. */
    int readColumns(byte[] bytes, int at) {
        presentCount = 0;
        for (int column = 0; column < present.length; column++) {
            present[column] = Bytes.bit(bytes, at, column);
            presentCount += present[column] ? 1 : 0;
        }
        return at + (present.length + 7) / 8;
    }

    /** Gives the offset after the image. */
    int locate(byte[] bytes, int nullsAt) {
        int at = nullsAt + (presentCount + 7) / 8;
        int nullBit = 0;
        for (int column = 0; column < widths.length; column++) {
            if (!present[column]) {
                starts[column] = ABSENT;
            } else if (Bytes.bit(bytes, nullsAt, nullBit++)) {
                starts[column] = NULL;
            } else {
                int length = widths[column];
                if (length < 0) {
                    int lengthBytes = -length;
                    length = (int) Bytes.little(bytes, at, lengthBytes);
                    at += lengthBytes;
                }
                starts[column] = at;
                at += length;
                ends[column] = at;
            }
        }
        return at;
    }

    /** Whether both images are known to hold the same in this column. */
    boolean same(byte[] bytes, int column, RowImage other) {
        int start = starts[column];
        int otherStart = other.starts[column];
        return (start < 0 || otherStart < 0)
                ? (start == NULL && otherStart == NULL)
                : Arrays.equals(bytes, start, ends[column], bytes, otherStart, other.ends[column]);
    }

    void take(int column, RowImage other) {
        starts[column] = other.starts[column];
        ends[column] = other.ends[column];
    }
}
