package dev.instep.spi.target;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Problem;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.remote.Relay;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's link to the store that holds its views and its state. Used by one thread. It never reconnects or
 * repeats a commit: after an {@link UnavailableException}, which any call may throw, the engine opens a new one and
 * goes by the state that it finds.
 *
 * <p>Reads give suppliers, so that many can share a round trip: ask for all, then get each. Between {@link #send} and
 * {@link #confirm} nothing else is called but {@link #stage}, {@link #close} and what {@link #readsInFlight} allows.
 */
public interface Target extends AutoCloseable {
    /** Every problem with settings and privileges. Changes nothing. */
    List<Problem> check();

    /** Every problem that writing to these tables, topics or collections would meet. Changes nothing. */
    default List<Problem> check(List<Outlet> outlets) {
        return List.of();
    }

    /** The tables that it writes for these outlets and for itself, by what a source's {@code locate} says of each. */
    default Map<String, String> tablesWritten(List<Outlet> outlets) {
        return Map.of();
    }

    /** Tells the rows that an outlet cannot hold. It does not use the link, and may outlive it. */
    default RowLimit limit(Outlet outlet) {
        return RowLimit.NONE;
    }

    /**
     * Makes or adapts the outlets. Only the writer calls it, before each session's first commit. Until then, one that
     * does not exist reads as empty.
     */
    default void prepare(List<Outlet> outlets) {}

    /** The store's clock in epoch milliseconds, which all of a pipeline's processes share. */
    long clockMs();

    /** The share of the store's memory limit that is in use; 0 if it has no limit. */
    default double memoryShare() {
        return 0;
    }

    StoredState state();

    /** The manifests of the other pipelines in this store, by name. */
    Map<String, String> otherManifests();

    /**
     * Takes the lease, whoever holds it, and gives the state as of that moment. From then on no earlier writer's commit
     * has any effect.
     */
    StoredState claim(String writer);

    /**
     * While a commit is in flight, offers the entries of the next, so that the store need not stand idle between the
     * two. They have no effect yet. The next calls are {@link #confirm}, then {@link #send} with these entries and no
     * manifest.
     */
    default void stage(List<Writes> next) {}

    /**
     * Whether {@link #values}, {@link #sizes} and {@link #first} may be called while a commit is in flight. They then
     * give what that commit leaves.
     */
    default boolean readsInFlight() {
        return false;
    }

    /** Starts a commit and may return before it is done, so that the engine can prepare the next. */
    void send(Commit commit);

    /**
     * Waits for the commit that was sent.
     *
     * @return damage noticed since the claim or the last commit, such as a key of another type. Such a key makes way
     *     when an entry is next put into it.
     * @throws FencedException if the state had changed since this writer's last commit; nothing was written
     */
    List<Damage> confirm();

    /** Gives up the lease, if it is still held, after the last confirmed commit. */
    void release();

    /** For each place, in order: its value, null if it is empty, or {@link Entry#OTHER_TYPE}. */
    Supplier<List<byte @Nullable []>> values(Space space, List<Entry> places);

    /** How many members each key has; 0 for a key of another type. */
    Supplier<long[]> sizes(Space space, List<byte[]> keys);

    /** Up to {@code limit} different entries of a key, with values: the highest of a ranking, else any. */
    Supplier<List<Entry>> first(Space space, byte[] key, int limit);

    Walk walk(List<Space> spaces);

    /** The entries of one key of a {@link Shape#MAP}, with their values. */
    default Walk members(Space space, byte[] key) {
        return limit ->
                new Page(Map.of(space, first(space, key, Integer.MAX_VALUE).get()), true);
    }

    /** What {@link #values} would give for an entry that has been put, where the store cannot give the value back. */
    default byte[] fingerprint(Space space, Entry entry) {
        return requireNonNull(entry.value());
    }

    /**
     * Starts whatever must be done before these spaces can be compared, and gives a quick test of whether it is done.
     * Commits go on meanwhile.
     *
     * @param proof the comparison is a {@code verify} or an audit, so a copy of the store's contents will not do
     */
    default BooleanSupplier readyToCompare(List<Space> spaces, boolean proof) {
        return () -> true;
    }

    Mailbox mailbox();

    /** Present if the store can fence each partition of a log by itself. It uses this link. */
    default Optional<Shares> shares() {
        return Optional.empty();
    }

    /** The way on to the central store, if this target is a site's queue. */
    default @Nullable Relay relay() {
        return null;
    }

    /** Removes the pipeline's state, manifest and requests. Its spaces have been emptied, and the lease is held. */
    void erase();

    @Override
    void close();
}
