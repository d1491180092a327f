package dev.instep.engine.batch;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.key.RowId;
import dev.instep.engine.view.RowState;
import dev.instep.engine.view.Spaces;
import dev.instep.engine.view.UnfitRowException;
import dev.instep.engine.view.View;
import dev.instep.spi.row.Row;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Event;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a view that keeps each one: a stream or a topic. They are not netted. Loads and repairs do not come
 * here; to them it is a view like any other.
 */
final class History extends ViewChanges {
    private final Space visible;
    private final List<Step> steps = new ArrayList<>();
    private final Map<RowId, RowState> read = new HashMap<>(0);
    private List<RowId> ledgerRows = List.of();
    private Supplier<List<byte @Nullable []>> ledgerValues = List::of;

    /**
     * One row's change.
     *
     * @param before null if the row is new
     * @param certain the row did change; if not, only entering, leaving or moving counts
     */
    private record Step(RowState state, @Nullable Row before, boolean certain, long committedAtMs) {}

    History(View view, Trust trust) {
        super(view, trust);
        this.visible = requireNonNull(view.spaces().visible());
    }

    void add(RowState state, @Nullable Row before, boolean certain, long committedAtMs) {
        steps.add(new Step(state, before, certain, committedAtMs));
    }

    /** Keeps a row that was read from the source, for the cells that the log left out. */
    @Override
    void assign(RowState state, boolean unseen) {
        read.put(state.id(), state);
    }

    @Override
    void readLedger(Supplier<Target> target) {
        if (view.ledgered() && !steps.isEmpty()) {
            ledgerRows = steps.stream().map(step -> step.state.id()).distinct().toList();
            ledgerValues = target.get()
                    .values(
                            view.spaces().ledger(),
                            ledgerRows.stream().map(Spaces::ledgerPlace).toList());
        }
    }

    @Override
    void write(List<ViewWrites> writes, Consumer<RowId> reread) {
        Map<RowId, Entry> places = storedPlaces();
        NetEntries ledger = new NetEntries();
        Writes out = new Writes(visible, new ArrayList<>(steps.size()), new ArrayList<>(steps.size()));
        for (Step step : steps) {
            Entry old = view.ledgered() ? places.get(step.state.id()) : null;
            Entry was = old == null ? placeByLog(step) : old;
            Entry now = entry(step, was);
            if (view.ledgered() && !Objects.equals(old, now)) {
                places.compute(step.state.id(), (row, earlier) -> now);
                ledger.put(
                        Spaces.ledgerPlace(step.state.id()).with(now == null ? null : Ledger.pack(view, List.of(now))));
            }
            tell(step, was, now, out);
        }
        if (!out.entries().isEmpty()) {
            writes.add(new ViewWrites(view, out));
        }
        ledger.addTo(writes, view, view.spaces().ledger());
        aside.addTo(writes, view, view.spaces().aside());
    }

    private Map<RowId, Entry> storedPlaces() {
        Map<RowId, Entry> places = new HashMap<>();
        List<byte @Nullable []> stored = ledgerValues.get();
        for (int i = 0; i < stored.size(); i++) {
            for (Entry place : Ledger.places(view, stored.get(i))) {
                places.put(ledgerRows.get(i), place);
            }
        }
        return places;
    }

    /** Where the row was, as far as the log tells. A ledger that is still being loaded may not know of it yet. */
    private @Nullable Entry placeByLog(Step step) {
        Row before = step.before;
        if (before == null || !view.ledgered()) {
            return before == null ? null : view.place(before);
        }
        if (!view.isPlacedByLog(before)) {
            return null;
        }
        try {
            return view.entries(before).stream().findFirst().orElse(null);
        } catch (UnfitRowException neverWritten) {
            return null;
        }
    }

    private @Nullable Entry entry(Step step, @Nullable Entry was) {
        RowState state = step.state;
        Row row = state.row();
        RowState later = row == null || read.isEmpty() ? null : read.get(state.id());
        if (row != null && later != null && later.row() != null) {
            row = state.table().fill(row, later.row());
            state = RowState.present(state.table(), row);
        }
        if (row != null && !view.canPlace(row)) {
            // The row was gone before it could be read, and its delete is still to come.
            return was == null ? null : was.with(content(step, row));
        }
        List<Entry> entries = entries(state);
        return entries.isEmpty() ? null : entries.get(0);
    }

    private void tell(Step step, @Nullable Entry was, @Nullable Entry now, Writes out) {
        // The log inserts a row that is there only if a cascade has deleted it.
        boolean again = was != null
                && step.before == null
                && !step.state.wasRead()
                && !view.table().cascades().isEmpty();
        Row known = step.before == null ? step.state.key() : step.before;
        Row before = again ? keyOf(step) : known;
        boolean stays = !again && was != null && was.equals(now);
        if (was != null && !stays) {
            byte[] last = visible.shape() == Shape.STREAM
                    ? content(step, wasElsewhere(step, was) ? keyOf(step) : before)
                    : null;
            append(out, was.with(last), new Event(Event.Operation.DELETE, before, step.committedAtMs));
        }
        if (now != null && !stays) {
            append(out, now, new Event(Event.Operation.INSERT, null, step.committedAtMs));
        } else if (now != null && step.certain) {
            append(out, now, new Event(Event.Operation.UPDATE, before, step.committedAtMs));
        }
    }

    /** After a gap the ledger can name a key that the row has left. That key's readers must not see what it has held since. */
    private boolean wasElsewhere(Step step, Entry was) {
        return view.ledgered()
                && step.before != null
                && view.isPlacedByLog(step.before)
                && !was.equals(placeByLog(step));
    }

    private static Row keyOf(Step step) {
        return requireNonNull(step.state.table().keyRow(step.state.id()));
    }

    /** Of a row that the view cannot hold, its key. */
    private byte[] content(Step step, Row row) {
        try {
            return requireNonNull(view.content(row));
        } catch (UnfitRowException e) {
            return requireNonNull(view.content(keyOf(step)));
        }
    }

    private void append(Writes out, Entry entry, Event event) {
        byte[] row = entry.value();
        out.entries()
                .add(
                        visible.shape() == Shape.STREAM
                                ? entry.with(StreamEntries.change(event.operation(), requireNonNull(row)))
                                : entry);
        out.events().add(event);
    }
}
