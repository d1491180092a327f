package dev.instep.engine.reconcile;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.agenda.Progress;
import dev.instep.engine.batch.ViewWrites;
import dev.instep.engine.log.Vantage;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.View;
import dev.instep.spi.remote.Relay;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a repair from deleting over half of a site's central documents in a collection, which may be their last copy.
 *
 * <p>Under it a scan removes nothing. A first sweep then only counts what is to go. If that is too much, or deletes are
 * held already, all of them are held; else the real sweep may remove just so many.
 */
final class Brake implements Phase {
    private static final Logger LOG = LoggerFactory.getLogger(Brake.class);

    private final Progress progress;
    private final Blueprint blueprint;
    private final Vantage vantage;
    private final Pace pace;
    private final Map<View, Long> allowances = new HashMap<>();
    private final List<View> lifted = new ArrayList<>();
    private @Nullable Count count;

    private record Count(Progress progress, Outcome outcome, Sweep sweep, Findings scanned) {}

    Brake(Progress progress, boolean mends, Blueprint blueprint, Vantage vantage, Pace pace) {
        this.progress = progress;
        this.blueprint = blueprint;
        this.vantage = vantage;
        this.pace = pace;
        progress.views().forEach((view, due) -> {
            Space visible = view.spaces().visible();
            Outlet outlet = visible == null ? null : visible.outlet();
            if (mends
                    && due.dirty()
                    && outlet != null
                    && outlet.kind() == Outlet.Kind.DOCUMENTS
                    && !outlet.keepsDeleted()) {
                allowances.put(view, 0L);
            }
        });
    }

    /** A person has asked for the deletes. */
    void lift() {
        lifted.addAll(allowances.keySet());
        allowances.clear();
    }

    boolean covers(View view) {
        return allowances.containsKey(view);
    }

    /** Whether the count is still to be made. It starts from what the scan has found. */
    boolean mustCount(Outcome scanned) {
        if (count == null && !allowances.isEmpty()) {
            Progress all = Progress.checking(List.copyOf(progress.views().keySet()), "counting deletes");
            Outcome outcome = new Outcome(vantage, false, Map.of(), this);
            outcome.census().copy(scanned.census());
            count = new Count(all, outcome, new Sweep(all, blueprint, vantage, pace, outcome), scanned.findings());
        }
        return count != null && !count.progress.done();
    }

    @Override
    public boolean step() {
        Count current = requireNonNull(count);
        boolean worked = current.sweep.step();
        if (current.progress.done()) {
            // What the scan has just added must not make the deletes look like the smaller half.
            allowances.replaceAll((view, none) -> decide(
                    view,
                    current.outcome.findings().report(view).extra(),
                    Math.max(
                            0,
                            current.sweep.size(view)
                                    - current.scanned.report(view).missing())));
        }
        return worked;
    }

    private long decide(View view, long deletes, long documents) {
        boolean held = deletes > 0 && (2 * deletes > documents || relay().isHeld(view.name()));
        relay().hold(view.name(), held ? deletes : 0);
        if (held) {
            LOG.warn(
                    "Deleting {} of this site's {} central documents in '{}' is held until 'instep verify --repair' is run here.",
                    deletes,
                    documents,
                    view.name());
        }
        return held ? 0 : deletes;
    }

    /** These writes without the removals that are certain to be held, which are then no findings of a repair. */
    List<ViewWrites> withoutHeld(List<ViewWrites> planned) {
        return keepRemovals(planned, view -> requireNonNull(allowances.get(view)) > 0);
    }

    /** These writes with as many removals as are still allowed. More may have come since the count; another pass is due for those. */
    List<ViewWrites> allowed(List<ViewWrites> differences) {
        return keepRemovals(differences, view -> allowances.merge(view, -1L, Long::sum) >= 0);
    }

    private List<ViewWrites> keepRemovals(List<ViewWrites> all, Predicate<View> keep) {
        if (allowances.isEmpty()) {
            return all;
        }
        List<ViewWrites> kept = new ArrayList<>();
        for (ViewWrites each : all) {
            Space space = each.writes().space();
            List<Entry> entries = new ArrayList<>(each.writes().entries());
            if (space.visible() && covers(each.view())) {
                entries.removeIf(entry -> entry.value() == null && !keep.test(each.view()));
            }
            if (!entries.isEmpty()) {
                kept.add(new ViewWrites(
                        each.view(),
                        new Writes(space, entries, List.of(), each.writes().takesOver())));
            }
        }
        return kept;
    }

    void passEnded() {
        lifted.forEach(view -> relay().hold(view.name(), 0));
    }

    private Relay relay() {
        return requireNonNull(vantage.target().relay());
    }

    @Override
    public void suspend() {
        if (count != null) {
            count.sweep.suspend();
        }
    }
}
