package dev.instep.engine.read;

import dev.instep.engine.state.Outline;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a set. A walk misses no member that stays throughout, whichever side answers each page.
 *
 * <p>A small set, and any set from the source, is read whole and sorted, and the cursor is the last member given: the
 * <i>floor</i>. A large set is scanned in the target's own order, in chunks of uneven size. The cursor then names a
 * chunk by both its ends and the last member given of it. That member is passed over only if the chunk still has the
 * same ends. Whatever cannot be carried on is done again, which repeats members and never skips one.
 */
final class SetPage extends KeyQuestion<Slice> {
    private static final int SORTED_UP_TO = 1000;
    private static final int WHOLE = 2 * SORTED_UP_TO;
    private static final String ORDER = "set";
    private static final Comparator<byte[]> MAGNITUDES =
            Comparator.<byte[]>comparingInt(text -> text.length).thenComparing(Arrays::compare);

    private final int limit;
    private final byte @Nullable [] floor;
    private Chunk chunk;

    /**
     * A stretch of a scan on one server.
     *
     * @param given the last of its members that was given; null if none was, and then {@code to} means nothing
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(int server, long from, long to, int count, byte @Nullable [] given) {
        static Chunk start(int count) {
            return new Chunk(0, 0, 0, count, null);
        }

        boolean isStart() {
            return from == 0 && given == null;
        }
    }

    SetPage(ReadableView view, Address address, int limit, @Nullable String text) {
        super(view, address);
        this.limit = limit;
        if (text == null) {
            floor = null;
            chunk = Chunk.start(limit);
            return;
        }
        Cursor cursor = Cursor.read(text, view, address, ORDER, 4, 2);
        List<Long> numbers = cursor.numbers();
        if (numbers.get(3) < 1 || numbers.get(3) > WHOLE) {
            throw Cursor.refused();
        }
        floor = unwrap(cursor.members().get(0));
        byte[] given = unwrap(cursor.members().get(1));
        int count = given == null ? limit : numbers.get(3).intValue();
        chunk = new Chunk(numbers.get(0).intValue(), numbers.get(1), numbers.get(2), count, given);
    }

    @Override
    public List<Lookup> lookups() {
        Lookup size = new Lookup.Size(Shape.SET, address.key());
        Lookup scan = new Lookup.Scan(address.key(), chunk.from, chunk.count);
        // The rest of a chunk seldom fills a page, so the next is fetched with it.
        return chunk.given == null || chunk.to == 0
                ? List.of(size, scan)
                : List.of(size, scan, new Lookup.Scan(address.key(), chunk.to, limit));
    }

    @Override
    public @Nullable Slice fromTarget(Outline outline, List<Found> found) {
        long total = found.get(0).number();
        List<Found> scans = found.subList(1, found.size());
        if (chunk.isStart() && scans.get(0).number() == 0) {
            return fromSource(outline, scans.get(0).entries());
        }
        if (chunk.isStart() && total <= SORTED_UP_TO && chunk.count < WHOLE) {
            chunk = Chunk.start(WHOLE);
            return null;
        }
        if (!chunk.isStart() && scans.stream().anyMatch(scan -> scan.server() != chunk.server)) {
            chunk = Chunk.start(limit);
            return null;
        }
        return scanned(outline, total, scans);
    }

    private Slice scanned(Outline outline, long total, List<Found> scans) {
        List<byte[]> page = new ArrayList<>(limit);
        Chunk at = chunk;
        for (Found scan : scans) {
            boolean resumed = at.given != null && scan.number() == at.to;
            List<byte[]> members = sorted(outline, scan.entries(), resumed ? at.given : floor);
            int room = limit - page.size();
            if (members.size() > room) {
                page.addAll(members.subList(0, room));
                Chunk rest = new Chunk(scan.server(), at.from, scan.number(), at.count, members.get(room - 1));
                return Slice.of(outline, page, total, cursor(floor, rest));
            }
            page.addAll(members);
            at = new Chunk(scan.server(), scan.number(), 0, limit, null);
            if (!resumed || page.size() == limit) {
                break;
            }
        }
        return Slice.of(outline, page, total, at.from == 0 ? null : cursor(floor, at));
    }

    @Override
    public Slice fromSource(Outline outline, List<Entry> entries) {
        List<byte[]> members = sorted(outline, entries, floor);
        return members.size() <= limit
                ? Slice.of(outline, members, entries.size(), null)
                : Slice.of(
                        outline,
                        members.subList(0, limit),
                        entries.size(),
                        cursor(members.get(limit - 1), Chunk.start(limit)));
    }

    private static List<byte[]> sorted(Outline outline, List<Entry> entries, byte @Nullable [] after) {
        Comparator<byte[]> order =
                outline.member() == ColumnType.INTEGER ? SetPage::compareIntegers : Arrays::compareUnsigned;
        List<byte[]> members = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (after == null || order.compare(entry.member(), after) > 0) {
                members.add(entry.member());
            }
        }
        members.sort(order);
        return members;
    }

    private static int compareIntegers(byte[] one, byte[] other) {
        boolean negative = one.length > 0 && one[0] == '-';
        if (negative != (other.length > 0 && other[0] == '-')) {
            return negative ? -1 : 1;
        }
        return negative ? MAGNITUDES.compare(other, one) : MAGNITUDES.compare(one, other);
    }

    private String cursor(byte @Nullable [] newFloor, Chunk at) {
        return new Cursor(
                        List.of((long) at.server, at.from, at.to, (long) at.count),
                        List.of(wrap(newFloor), wrap(at.given)))
                .write(view, address, ORDER);
    }

    /** The empty text is a member too, so one that is there gets a byte more. */
    private static byte[] wrap(byte @Nullable [] member) {
        return member == null ? Entry.EMPTY : Arrays.copyOf(member, member.length + 1);
    }

    private static byte @Nullable [] unwrap(byte[] wrapped) {
        return wrapped.length == 0 ? null : Arrays.copyOf(wrapped, wrapped.length - 1);
    }
}
