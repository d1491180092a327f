package dev.instep.engine.batch;

import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Fields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a view's ledger: the places that a row gives. */
public final class Ledger {
    private Ledger() {}

    static byte[] pack(View view, List<Entry> entries) {
        List<byte[]> slots = new ArrayList<>(entries.size());
        entries.forEach(entry -> slots.add(view.slot(entry)));
        return Fields.pack(slots);
    }

    /** The places in a stored value, without any that are damaged. */
    public static List<Entry> places(View view, byte @Nullable [] stored) {
        if (stored == null) {
            return List.of();
        }
        List<Entry> places = new ArrayList<>(1);
        for (byte[] slot : Fields.unpack(stored)) {
            Entry place = view.placeOf(slot);
            if (place != null) {
                places.add(place);
            }
        }
        return places;
    }
}
