package dev.instep.engine.reconcile;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.batch.ViewWrites;
import dev.instep.engine.view.Records;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps, of some planned writes, those that would change the target. Those are the differences. */
final class Differences {
    private static final int MEMBER_SAMPLE = 32;

    private final Target target;
    private final Findings findings;
    private final Predicate<View> rewritten;
    private final List<ViewWrites> differences = new ArrayList<>();
    private int additions;

    /**
     * Compares.
     *
     * @param rewritten the views whose keys are written even if they are right, since their lifetimes may not be
     */
    Differences(List<ViewWrites> planned, Target target, Findings findings, Predicate<View> rewritten) {
        this.rewritten = rewritten;
        this.target = target;
        this.findings = findings;
        List<Runnable> comparisons = planned.stream().map(this::ask).toList();
        comparisons.forEach(Runnable::run);
    }

    List<ViewWrites> writes() {
        return differences;
    }

    /** How many of them put an entry where there is none. */
    int additions() {
        return additions;
    }

    /** Asks for what is stored, and gives the comparison to make once all has been asked for. */
    private Runnable ask(ViewWrites planned) {
        Space space = planned.writes().space();
        if (!planned.writes().events().isEmpty()) {
            return () -> differences.add(planned);
        }
        // An entry is about as large as what replaces it, but nothing tells the size of a value that is to go.
        Map<Boolean, List<Entry>> bySizeKnown = planned.writes().entries().stream()
                .collect(Collectors.partitioningBy(
                        entry -> entry.value() != null || space.shape().hasMembers()));
        List<Entry> sized = requireNonNull(bySizeKnown.get(true));
        Supplier<List<byte @Nullable []>> stored = sized.isEmpty() ? List::of : target.values(space, sized);
        boolean rewrites = space.visible() && rewritten.test(planned.view());
        return () -> {
            List<Entry> differing = new ArrayList<>();
            BiConsumer<Entry, byte @Nullable []> compare = (entry, actual) -> {
                if (differs(planned.view(), space, entry, actual, rewrites)) {
                    differing.add(entry);
                }
            };
            Iterator<byte @Nullable []> values = stored.get().iterator();
            sized.forEach(entry -> compare.accept(entry, values.next()));
            StoredValues.forEach(target, space, requireNonNull(bySizeKnown.get(false)), compare);
            if (!differing.isEmpty()) {
                differences.add(new ViewWrites(planned.view(), new Writes(space, differing, List.of(), rewrites)));
            }
        };
    }

    private boolean differs(View view, Space space, Entry wanted, byte @Nullable [] actual, boolean rewrites) {
        if (wanted.value() != null && space.id().equals(view.spaces().aside().id())) {
            findings.add(view, Findings.Kind.SET_ASIDE, wanted);
        }
        boolean put = wanted.value() != null;
        if (same(space.shape(), put ? target.fingerprint(space, wanted) : null, actual)
                || (actual == null && space.ttlMs() > 0)) {
            boolean again = put && rewrites;
            additions += again && actual == null ? 1 : 0;
            return again;
        }
        additions += actual == null ? 1 : 0;
        Findings.Kind kind = space.visible() ? kind(view, wanted, actual) : Findings.Kind.STATE;
        boolean foreign = kind == Findings.Kind.FOREIGN;
        findings.add(view, kind, foreign ? new Entry(wanted.key(), Entry.EMPTY, null) : wanted);
        return !foreign;
    }

    private static boolean same(Shape shape, byte @Nullable [] wanted, byte @Nullable [] actual) {
        if (wanted == null || actual == null || Entry.isOtherType(actual)) {
            return wanted == null && actual == null;
        }
        return Arrays.equals(wanted, actual)
                || (shape == Shape.RECORD && Records.fields(wanted).equals(Records.fields(actual)));
    }

    private Findings.Kind kind(View view, Entry wanted, byte @Nullable [] actual) {
        if (actual == null) {
            return Findings.Kind.MISSING;
        }
        if (wanted.value() != null) {
            return Findings.Kind.WRONG;
        }
        return view.footprint().resembles(wanted, actual) || isAmongOwnMembers(view, wanted, actual)
                ? Findings.Kind.EXTRA
                : Findings.Kind.FOREIGN;
    }

    /** An odd member is still extra if its key is plainly the view's. */
    private boolean isAmongOwnMembers(View view, Entry place, byte[] actual) {
        Space visible = requireNonNull(view.spaces().visible());
        return visible.shape().hasMembers()
                && !Entry.isOtherType(actual)
                && target.first(visible, place.key(), MEMBER_SAMPLE).get().stream()
                        .anyMatch(member -> view.footprint().resembles(member, Entry.EMPTY));
    }
}
