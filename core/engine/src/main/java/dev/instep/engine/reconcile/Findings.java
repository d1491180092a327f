package dev.instep.engine.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.engine.status.Report;
import dev.instep.engine.support.Texts;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Counts the differences that a pass finds. */
public final class Findings {
    private static final int MAX_EXAMPLES = 5;

    /** A shared entry is met once for each chunk with one of its rows. This many are remembered, to count each once. */
    private static final int MAX_REMEMBERED = 20_000;

    private final Map<View, Tally> tallies = new LinkedHashMap<>();
    private int remembered;
    private int marked;

    enum Kind {
        MISSING,
        WRONG,
        EXTRA,
        STATE,
        FOREIGN,
        SET_ASIDE
    }

    private static final class Tally {
        final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
        final List<String> examples = new ArrayList<>();
        final Set<Entry> seen = new HashSet<>();
        final Set<Integer> marks = new HashSet<>();
        long rows;

        long count(Kind kind) {
            return counts.getOrDefault(kind, 0L);
        }
    }

    void compared(View view, int rows) {
        tally(view).rows += rows;
    }

    void add(View view, Kind kind, Entry place) {
        Tally tally = tally(view);
        if (kind != Kind.STATE) {
            if (tally.seen.contains(place)) {
                return;
            }
            if (remembered < MAX_REMEMBERED) {
                tally.seen.add(place.with(null));
                remembered++;
            }
        }
        if (kind != Kind.FOREIGN && kind != Kind.SET_ASIDE && marked < MAX_REMEMBERED) {
            tally.marks.add(Objects.hash(kind, place, Arrays.hashCode(place.value())));
            marked++;
        }
        if (tally.counts.merge(kind, 1L, Long::sum) <= MAX_EXAMPLES && kind != Kind.STATE) {
            tally.examples.add(
                    kind == Kind.SET_ASIDE
                            ? "set aside: " + new String(requireNonNull(place.value()), UTF_8)
                            : example(kind, place));
        }
    }

    /** A hash of each of the first differences in a view: of its place, and of what belongs there. */
    public Set<Integer> marks(View view) {
        return tally(view).marks;
    }

    private static String example(Kind kind, Entry place) {
        return kind.name().toLowerCase(Locale.ROOT) + ": " + Texts.printable(place.key())
                + (place.member().length == 0 ? "" : " member " + Texts.printable(place.member()));
    }

    private Tally tally(View view) {
        return tallies.computeIfAbsent(view, unused -> new Tally());
    }

    /** The given views, and any index of references in which something was found. */
    public Report report(String pipeline, boolean repaired, List<View> views) {
        return new Report(
                pipeline,
                repaired,
                views.stream()
                        .filter(view -> view.kind() != null || report(view).differences() > 0)
                        .map(this::report)
                        .toList());
    }

    public Report.ViewReport report(View view) {
        Tally tally = tally(view);
        return new Report.ViewReport(
                view.name(),
                tally.rows,
                tally.count(Kind.MISSING),
                tally.count(Kind.WRONG),
                tally.count(Kind.EXTRA),
                tally.count(Kind.STATE),
                tally.count(Kind.FOREIGN),
                tally.count(Kind.SET_ASIDE),
                List.copyOf(tally.examples));
    }
}
