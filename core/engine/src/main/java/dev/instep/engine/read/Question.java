package dev.instep.engine.read;

import dev.instep.engine.state.Outline;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing to find out about a view, from either side. The source's rows are first turned into the entries that the
 * target would hold, so both answers are rendered by the same code. Used by one thread at a time.
 *
 * @param <T> the answer
 */
interface Question<T> {
    /** The keys that the answer is made of. */
    List<Address> addresses();

    /** The only member that matters, if only one does. */
    default byte @Nullable [] member() {
        return null;
    }

    /** Refuses values of the wrong type. */
    void check(Outline outline);

    /** What to read from the target next. */
    List<Lookup> lookups();

    /**
     * The answer from what the lookups found; null if another round is needed.
     *
     * @throws UnusableException if the target holds what the view cannot have written
     */
    @Nullable
    T fromTarget(Outline outline, List<Found> found);

    /** Whether this answer of the target is at worst late while the view is being repaired. */
    default boolean holdsDuringRepair(T answer) {
        return false;
    }

    /** The answer from all entries of the keys, each in a place of its own. */
    T fromSource(Outline outline, List<Entry> entries);
}
