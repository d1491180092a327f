package dev.instep.spi.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing byte buffer for hot paths: reused, and not thread-safe. */
public final class ByteSink {
    private static final int USUAL_CAPACITY = 1024;
    private static final int KEPT_CAPACITY = 1 << 20;

    private byte[] bytes = new byte[USUAL_CAPACITY];
    private int size;

    public int size() {
        return size;
    }

    /** The backing array, valid until the next write. */
    public byte[] array() {
        return bytes;
    }

    /** Empties the buffer, and lets go of the memory that one large value took. */
    public ByteSink clear() {
        size = 0;
        if (bytes.length > KEPT_CAPACITY) {
            bytes = new byte[USUAL_CAPACITY];
        }
        return this;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Appends {@code length} unspecified bytes and gives their offset in {@link #array()}. */
    public int extend(int length) {
        int start = size;
        if (length > bytes.length - start) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(start, length), bytes.length + (bytes.length >> 1)));
        }
        size = start + length;
        return start;
    }

    public void write(int oneByte) {
        int at = extend(1);
        bytes[at] = (byte) oneByte;
    }

    public void write(byte[] source) {
        write(source, 0, source.length);
    }

    public void write(byte[] source, int offset, int length) {
        int at = extend(length);
        System.arraycopy(source, offset, bytes, at, length);
    }

    public void writeUtf8(String text) {
        write(text.getBytes(UTF_8));
    }

    public void writeLong(long value) {
        if (value == Long.MIN_VALUE) {
            writeUtf8(Long.toString(value));
            return;
        }
        if (value < 0) {
            write('-');
        }
        long magnitude = Math.abs(value);
        int digits = 1;
        for (long bound = 10; digits < 19 && magnitude >= bound; bound *= 10) {
            digits++;
        }
        writeDigits(magnitude, digits);
    }

    /** Writes the last {@code digits} digits of a number that is not negative, padded with zeros. */
    public void writeDigits(long value, int digits) {
        int start = extend(digits);
        byte[] out = bytes;
        long rest = value;
        for (int at = start + digits - 1; at >= start; at--) {
            long next = rest / 10;
            out[at] = (byte) ('0' + (rest - next * 10));
            rest = next;
        }
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }
}
