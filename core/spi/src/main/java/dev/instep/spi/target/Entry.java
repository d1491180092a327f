package dev.instep.spi.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Space} and what it holds. Entries are equal if their places are, whatever their values. The
 * arrays are shared, never copied, and not to be changed.
 */
public final class Entry {
    public static final byte[] EMPTY = {};

    /** Read in place of a value, and told by identity, where the key exists with another type than its shape's. */
    public static final byte[] OTHER_TYPE = {};

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final byte[] key;
    private final byte[] member;
    private final byte @Nullable [] value;
    private int hash;
    private int keyHash;

    /**
     * Makes an entry.
     *
     * @param member {@link #EMPTY} in shapes without members
     * @param value null for a removal, or to name the place alone
     */
    public Entry(byte[] key, byte[] member, byte @Nullable [] value) {
        this.key = key;
        this.member = member;
        this.value = value;
    }

    public byte[] key() {
        return key;
    }

    public byte[] member() {
        return member;
    }

    public byte @Nullable [] value() {
        return value;
    }

    /** The same place with another value. */
    public Entry with(byte @Nullable [] newValue) {
        return new Entry(key, member, newValue);
    }

    @SuppressWarnings("ReferenceEquality")
    public static boolean isOtherType(byte @Nullable [] value) {
        return value == OTHER_TYPE;
    }

    /** A score as a value. Equal scores give equal bytes, the two zeros included. */
    public static byte[] packScore(double score) {
        return ByteBuffer.allocate(Double.BYTES).putDouble(score + 0.0).array();
    }

    public static double unpackScore(byte[] value) {
        return ByteBuffer.wrap(value).getDouble();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Entry entry && Arrays.equals(key, entry.key) && Arrays.equals(member, entry.member);
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            keyHash = mix(key);
            hash = keyHash * 31 + mix(member);
        }
        return hash;
    }

    /** A hash of the key alone, for grouping. */
    public int keyHash() {
        return hash == 0 ? mix(key) : keyHash;
    }

    /** Eight bytes a step: every entry is hashed, and a byte a step showed at the top of the profile. */
    private static int mix(byte[] bytes) {
        long mixed = bytes.length;
        int at = 0;
        for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            mixed = Long.rotateLeft((mixed ^ (long) WORD.get(bytes, at)) * MULTIPLIER, 29);
        }
        long tail = 0;
        for (; at < bytes.length; at++) {
            tail = (tail << 8) | (bytes[at] & 0xFF);
        }
        return Long.hashCode((mixed ^ tail) * MULTIPLIER);
    }

    @Override
    public String toString() {
        return new String(key, UTF_8) + (member.length == 0 ? "" : " " + new String(member, UTF_8));
    }
}
