package dev.instep.target.sql.state;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Fields;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The row of a set's key. A few members are packed into it, so that changing them takes one read and one write. More are
 * <i>spread</i>, a row each, and it holds their number until that is zero.
 */
final class SetRow {
    private static final int MAX_PACKED_BYTES = 400;
    private static final byte PACKED = 'm';
    private static final byte SPREAD = 'n';

    private final Set<Entry> packed = new LinkedHashSet<>(4);
    private final boolean spread;
    private long rows;

    /** Of a set whose members have this many rows. */
    SetRow(long rows) {
        this.spread = rows > 0;
        this.rows = rows;
    }

    /** What is damaged counts as empty, until a walk meets its members. */
    static SetRow read(byte @Nullable [] stored) {
        if (stored != null && stored.length == 1 + Long.BYTES && stored[0] == SPREAD) {
            return new SetRow(Math.max(0, ByteBuffer.wrap(stored).getLong(1)));
        }
        SetRow set = new SetRow(0);
        if (stored != null && stored.length > 0 && stored[0] == PACKED) {
            Fields.unpack(Arrays.copyOfRange(stored, 1, stored.length)).forEach(member -> set.pack(member, true));
        }
        return set;
    }

    /** Null for an empty set. */
    byte @Nullable [] stored() {
        if (size() <= 0) {
            return null;
        }
        if (rows > 0) {
            return ByteBuffer.allocate(1 + Long.BYTES).put(SPREAD).putLong(rows).array();
        }
        ByteSink out = new ByteSink();
        out.write(PACKED);
        packed.forEach(member -> Fields.append(out, member.key(), 0, member.key().length));
        return out.toBytes();
    }

    /** Whether it was spread when it was read. */
    boolean isSpread() {
        return spread;
    }

    long size() {
        return rows + packed.size();
    }

    /** How many rows of members it says there are. */
    long rows() {
        return rows;
    }

    void addRows(int number) {
        rows += number;
    }

    boolean packs(byte[] member) {
        return packed.contains(Places.key(member));
    }

    /** Puts or removes a member, and says whether that was a change. */
    boolean pack(byte[] member, boolean present) {
        return present ? packed.add(Places.key(member)) : packed.remove(Places.key(member));
    }

    /** The packed members, as entries of the key. */
    List<Entry> entries(byte[] key, byte @Nullable [] value) {
        return packed.stream()
                .map(member -> new Entry(key, member.key(), value))
                .toList();
    }

    /** Gives up the packed members if they are too many. They then need rows. */
    List<Entry> overflow(byte[] key) {
        int bytes = 0;
        for (Entry member : packed) {
            bytes += 1 + member.key().length;
        }
        if (bytes <= MAX_PACKED_BYTES) {
            return List.of();
        }
        List<Entry> members = entries(key, Entry.EMPTY);
        rows = members.size();
        packed.clear();
        return members;
    }
}
