package dev.instep.engine.batch;

import dev.instep.engine.view.Spaces;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Target;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the writer may take for granted about each view's entries, and so leave unread or unwritten. */
public final class Trust {
    private final Set<View> withSetAside = new HashSet<>();
    private final Predicate<View> underRepair;

    private Trust(Predicate<View> underRepair) {
        this.underRepair = underRepair;
    }

    /** Starts from what the target holds. */
    public static Trust read(List<View> views, Target target, Predicate<View> underRepair) {
        Trust trust = new Trust(underRepair);
        List<Supplier<long[]>> sizes = views.stream()
                .map(view -> target.sizes(view.spaces().aside(), Spaces.ASIDE_KEYS))
                .toList();
        for (int i = 0; i < views.size(); i++) {
            trust.setMayHaveSetAside(
                    views.get(i), Arrays.stream(sizes.get(i).get()).sum() > 0);
        }
        return trust;
    }

    /** Whether the view's entries may disagree with its ledger. */
    boolean doubts(View view) {
        return underRepair.test(view);
    }

    /** Whether the view may have rows set aside; if not, a change need not clear its row from them. */
    public boolean mayHaveSetAside(View view) {
        return withSetAside.contains(view);
    }

    public void setMayHaveSetAside(View view, boolean may) {
        if (may) {
            withSetAside.add(view);
        } else {
            withSetAside.remove(view);
        }
    }
}
