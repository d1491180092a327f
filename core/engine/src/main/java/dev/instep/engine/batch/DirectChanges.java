package dev.instep.engine.batch;

import dev.instep.engine.key.RowId;
import dev.instep.engine.view.RowState;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import java.util.List;
import java.util.function.Consumer;

/** The fast path: a row's key and its entry's place decide each other, so nothing is read and nothing remembered. */
final class DirectChanges extends ViewChanges {
    private final NetEntries visible = new NetEntries();

    DirectChanges(View view, Trust trust) {
        super(view, trust);
    }

    @Override
    void assign(RowState state, boolean unseen) {
        List<Entry> entries = entries(state);
        if (!entries.isEmpty()) {
            visible.put(entries.get(0));
        } else if (!unseen) {
            Entry place = view.place(state.key());
            if (place != null) {
                visible.put(place);
            }
        }
    }

    @Override
    void write(List<ViewWrites> writes, Consumer<RowId> reread) {
        visible.addTo(writes, view, view.spaces().visible());
        aside.addTo(writes, view, view.spaces().aside());
    }
}
