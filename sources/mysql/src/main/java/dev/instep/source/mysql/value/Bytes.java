package dev.instep.source.mysql.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads numbers out of the log's bytes. */
public final class Bytes {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** An unsigned number of up to eight bytes, the lowest first. */
    public static long little(byte[] bytes, int at, int length) {
        if (length > 0 && at + Long.BYTES <= bytes.length) {
            return (long) LONG.get(bytes, at) & (-1L >>> (Long.SIZE - length * Byte.SIZE));
        }
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << Byte.SIZE | (bytes[at + i] & 0xFF);
        }
        return value;
    }

    /** An unsigned number of up to eight bytes, the highest first. */
    public static long big(byte[] bytes, int at, int length) {
        return length == 0 ? 0 : Long.reverseBytes(little(bytes, at, length)) >>> (Long.SIZE - length * Byte.SIZE);
    }

    /** The protocol's length-encoded integer. */
    public static long packed(byte[] bytes, int at) {
        int size = packedSize(bytes, at);
        return size == 1 ? bytes[at] & 0xFF : little(bytes, at + 1, size - 1);
    }

    public static int packedSize(byte[] bytes, int at) {
        return switch (bytes[at] & 0xFF) {
            case 252 -> 3;
            case 253 -> 4;
            case 254 -> 9;
            default -> 1;
        };
    }

    public static boolean bit(byte[] bytes, int at, int index) {
        return (bytes[at + (index >> 3)] >> (index & 7) & 1) != 0;
    }

    static boolean isAscii(byte[] bytes, int from, int to) {
        long seen = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            seen |= (long) LONG.get(bytes, at);
        }
        return ((seen | little(bytes, at, to - at)) & 0x8080_8080_8080_8080L) == 0;
    }
}
