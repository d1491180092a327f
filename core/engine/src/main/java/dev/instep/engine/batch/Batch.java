package dev.instep.engine.batch;

import dev.instep.engine.key.RowId;
import dev.instep.engine.view.RowState;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The net effect of many rows' new states on their views, to be written at once. */
public final class Batch {
    private final Trust trust;
    private final boolean doubted;
    private final Map<View, ViewChanges> changes = new LinkedHashMap<>();
    private final Map<View, Map<Space, NetEntries>> strays = new LinkedHashMap<>();

    /**
     * The writes that a batch comes to.
     *
     * @param rereads rows whose present values they depend on: assign those, then plan again
     */
    public record Plan(List<ViewWrites> writes, Map<View, List<RowId>> rereads) {}

    /**
     * Starts an empty batch.
     *
     * @param doubted take nothing in the target for granted, as a comparison must
     */
    public Batch(Trust trust, boolean doubted) {
        this.trust = trust;
        this.doubted = doubted;
    }

    /** Applies a row's state to every view of its table. */
    public void assign(RowState state) {
        List<View> views = state.table().views();
        for (int i = 0; i < views.size(); i++) {
            changes(views.get(i)).assign(state, false);
        }
    }

    /**
     * Applies a row's state to one view.
     *
     * @param unseen the view is being loaded, so it holds nothing else of this row
     */
    public void assign(View view, RowState state, boolean unseen) {
        changes(view).assign(state, unseen);
    }

    /** In a view that keeps a ledger or givers: the row does not give this place, whatever the target says. */
    public void retract(View view, RowId row, Entry place) {
        ((RememberedChanges) changes(view)).retract(row, place);
    }

    /** Derives a shared entry from its givers again. */
    public void recheck(View view, Entry place) {
        ((RememberedChanges) changes(view)).recheck(place);
    }

    /** Removes an entry that no row could have given, and so no other write of the batch names. */
    public void removeStray(View view, Space space, Entry place) {
        strays.computeIfAbsent(view, unused -> new LinkedHashMap<>())
                .computeIfAbsent(space, unused -> new NetEntries())
                .vacate(place);
    }

    /** The rows of this batch that give any of the places of a shared view. */
    public List<RowId> giversOf(View view, Set<Entry> places) {
        return ((RememberedChanges) changes(view)).giversOf(places);
    }

    /** Reads what the views need from the target, which is asked for only if any does. Writes nothing. */
    public Plan plan(Supplier<Target> target) {
        changes.values().forEach(view -> view.readLedger(target));
        changes.values().forEach(view -> view.readGivers(target));
        Plan plan = new Plan(new ArrayList<>(), new LinkedHashMap<>());
        changes.forEach((view, part) -> part.write(
                plan.writes,
                row -> plan.rereads
                        .computeIfAbsent(view, unused -> new ArrayList<>())
                        .add(row)));
        strays.forEach((view, spaces) -> spaces.forEach((space, entries) -> entries.addTo(plan.writes, view, space)));
        return plan;
    }

    private ViewChanges changes(View view) {
        ViewChanges part = changes.get(view);
        if (part == null) {
            part = view.ledgered() || view.shared()
                    ? new RememberedChanges(view, trust, doubted || trust.doubts(view))
                    : new DirectChanges(view, trust);
            changes.put(view, part);
        }
        return part;
    }
}
