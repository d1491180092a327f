package dev.instep.engine.support;

import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a pipeline's writer and the readers in the same process tell each other, so that neither polls. Thread-safe. */
public final class Beacon {
    private final AtomicReference<@Nullable Position> mark = new AtomicReference<>();
    private volatile @Nullable Function<String, Position> positions;
    private volatile Runnable wakeWriter = () -> {};
    private volatile @Nullable Runnable wakeReaders;
    private volatile @Nullable Source followed;

    /** The furthest position that the target is known to have held. A target behind it has gone back. */
    public @Nullable Position mark() {
        return mark.get();
    }

    public void raise(Position held) {
        mark.updateAndGet(known -> known == null || held.covers(known) ? held : known);
    }

    /** Drops a mark that lies in a log which is no more. */
    public void forget(Position lost) {
        mark.compareAndSet(lost, null);
    }

    /** Reads a stored position; null until the process has had a source open. */
    public @Nullable Function<String, Position> positions() {
        return positions;
    }

    public void readPositionsWith(Function<String, Position> reader) {
        positions = reader;
    }

    /**
     * The log's end, from the source that this process's writer follows; null if there is none that works. A source
     * may hurry its reader to an end that it was asked for.
     */
    public @Nullable Position endOfFollowedLog() {
        Source source = followed;
        try {
            return source == null ? null : source.end();
        } catch (RuntimeException closedOrDown) {
            followed = null;
            return null;
        }
    }

    /** Has the writer store its progress at once from now on, and call back after each commit. */
    public void await(Runnable onCommit) {
        if (wakeReaders == null) {
            wakeReaders = onCommit;
            wakeWriter.run();
        }
    }

    public void stopAwaiting() {
        wakeReaders = null;
    }

    boolean isAwaited() {
        return wakeReaders != null;
    }

    void attach(Runnable wake) {
        wakeWriter = wake;
    }

    void stored(Source source, Position position) {
        followed = source;
        positions = source::position;
        raise(position);
        Runnable wake = wakeReaders;
        if (wake != null) {
            wake.run();
        }
    }
}
