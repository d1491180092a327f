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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps, of some planned writes, those that would change the target. Those are the differences. */
final class Differences {
    private static final int MEMBER_SAMPLE = 32;

    private Differences() {}

    static List<ViewWrites> of(List<ViewWrites> planned, Target target, Findings findings) {
        List<Supplier<List<byte @Nullable []>>> reads = planned.stream()
                .map(each -> target.values(each.writes().space(), each.writes().entries()))
                .toList();
        List<List<byte @Nullable []>> stored = reads.stream().map(Supplier::get).toList();
        List<ViewWrites> differences = new ArrayList<>();
        for (int i = 0; i < planned.size(); i++) {
            View view = planned.get(i).view();
            Space space = planned.get(i).writes().space();
            Iterator<byte @Nullable []> values = stored.get(i).iterator();
            List<Entry> differing = new ArrayList<>();
            for (Entry entry : planned.get(i).writes().entries()) {
                byte[] actual = values.next();
                if (entry.value() != null && space.equals(view.spaces().aside())) {
                    findings.add(view, Findings.Kind.SET_ASIDE, entry);
                }
                if (!same(space.shape(), entry.value(), actual)) {
                    Findings.Kind kind = space.visible() ? kind(view, entry, actual, target) : Findings.Kind.STATE;
                    findings.add(
                            view,
                            kind,
                            kind == Findings.Kind.FOREIGN ? new Entry(entry.key(), Entry.EMPTY, null) : entry);
                    if (kind != Findings.Kind.FOREIGN) {
                        differing.add(entry);
                    }
                }
            }
            if (!differing.isEmpty()) {
                differences.add(new ViewWrites(view, new Writes(space, differing)));
            }
        }
        return differences;
    }

    private static boolean same(Shape shape, byte @Nullable [] wanted, byte @Nullable [] actual) {
        if (wanted == null || actual == null || Entry.isOtherType(actual)) {
            return wanted == null && actual == null;
        }
        return Arrays.equals(wanted, actual)
                || (shape == Shape.RECORD && Records.fields(wanted).equals(Records.fields(actual)));
    }

    private static Findings.Kind kind(View view, Entry wanted, byte @Nullable [] actual, Target target) {
        if (actual == null) {
            return Findings.Kind.MISSING;
        }
        if (wanted.value() != null) {
            return Findings.Kind.WRONG;
        }
        return view.footprint().resembles(wanted, actual) || isAmongOwnMembers(view, wanted, actual, target)
                ? Findings.Kind.EXTRA
                : Findings.Kind.FOREIGN;
    }

    /** An odd member is still extra if its key is plainly the view's. */
    private static boolean isAmongOwnMembers(View view, Entry place, byte[] actual, Target target) {
        Space visible = requireNonNull(view.spaces().visible());
        return visible.shape().hasMembers()
                && !Entry.isOtherType(actual)
                && target.first(visible, place.key(), MEMBER_SAMPLE).get().stream()
                        .anyMatch(member -> view.footprint().resembles(member, Entry.EMPTY));
    }
}
