package dev.instep.engine.read;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.state.Outline;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a ranking, by score and then by member.
 *
 * <p>The cursor is the last entry given, so members that come and go shift nothing. The target can seek only by rank
 * among equal scores, so the cursor also holds that entry's rank as a hint. A window of ranks is used only if it shows
 * the place of the cursor; otherwise the search gallops and then halves, which takes a logarithmic number of rounds.
 */
final class RankingPage extends KeyQuestion<Slice> {
    /** How far the ranks may shift between two pages at no cost. */
    private static final int SLACK = 16;

    private static final long MAX_RANK = 1L << 40;
    private static final Comparator<Entry> ASCENDING =
            Comparator.comparingDouble(RankingPage::score).thenComparing(Entry::member, Arrays::compareUnsigned);

    private final int limit;
    private final boolean descending;
    private final Comparator<Entry> order;
    private final @Nullable Entry last;
    private final int width;
    private long first;
    private long stride;
    private boolean overshot;

    RankingPage(ReadableView view, Address address, int limit, boolean descending, @Nullable String text) {
        super(view, address);
        this.limit = limit;
        this.descending = descending;
        this.order = descending ? ASCENDING.reversed() : ASCENDING;
        if (text == null) {
            last = null;
            width = limit + 1;
            return;
        }
        Cursor cursor = Cursor.read(text, view, address, orderName(), 2, 1);
        long rank = cursor.numbers().get(0);
        if (rank < 0 || rank > MAX_RANK) {
            throw Cursor.refused();
        }
        last = new Entry(
                address.key(),
                cursor.members().get(0),
                Entry.packScore(Double.longBitsToDouble(cursor.numbers().get(1))));
        first = Math.max(0, rank - SLACK);
        width = limit + 2 + 2 * SLACK;
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(
                new Lookup.Size(Shape.RANKING, address.key()),
                new Lookup.Range(address.key(), first, width, descending));
    }

    @Override
    public @Nullable Slice fromTarget(Outline outline, List<Found> found) {
        long total = found.get(0).number();
        List<Entry> window = found.get(1).entries();
        int passed = passed(window);
        boolean atEnd = window.size() < width;
        if (passed == 0 && first > 0) {
            first = Math.max(0, Math.min(total - SLACK, first + stride(-1)));
        } else if (passed == width) {
            first += stride(1);
        } else if (window.size() - passed > limit || atEnd) {
            return page(outline, window, first, total);
        } else {
            first = Math.max(0, first + passed - 1 - SLACK);
        }
        return null;
    }

    @Override
    public Slice fromSource(Outline outline, List<Entry> entries) {
        return page(outline, entries.stream().sorted(order).toList(), 0, entries.size());
    }

    /** Windows a least stride apart overlap, so the cursor's place cannot fall between two. */
    private long stride(int direction) {
        overshot |= stride * direction < 0;
        stride = direction * Math.max(width - 1, overshot ? Math.abs(stride) / 2 : Math.abs(stride) * 2);
        return stride;
    }

    /** How many of these entries, which are in order, earlier pages have dealt with. */
    private int passed(List<Entry> entries) {
        int index = last == null ? -1 : Collections.binarySearch(entries, last, order);
        return index < 0 ? -index - 1 : index + 1;
    }

    private Slice page(Outline outline, List<Entry> entries, long firstRank, long total) {
        int start = passed(entries);
        int end = Math.min(entries.size(), start + limit);
        String next = null;
        if (end < entries.size()) {
            Entry newLast = entries.get(end - 1);
            next = new Cursor(
                            List.of(firstRank + end - 1, Double.doubleToLongBits(score(newLast))),
                            List.of(newLast.member()))
                    .write(view, address, orderName());
        }
        return Slice.of(
                outline, entries.subList(start, end).stream().map(Entry::member).toList(), total, next);
    }

    private String orderName() {
        return descending ? "desc" : "asc";
    }

    private static double score(Entry entry) {
        return Entry.unpackScore(requireNonNull(entry.value()));
    }
}
