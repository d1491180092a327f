package dev.instep.engine.support;

import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The clock and the other threads. Every decision is made on one thread, so a simulation can stand in for these. */
public interface Edges {
    /** Epoch milliseconds that never go back. */
    long nowMs();

    /** Starts reading a log into a sink. If the reading fails, {@code failed} is told. */
    void follow(LogReader reader, BoundedSink sink, Consumer<Throwable> failed);

    /** Runs a read of the source off the engine's thread, in the order asked, and wakes the engine when it is done. */
    <T> CompletableFuture<T> inBackground(Supplier<T> read);

    /** Ends the engine's idle wait. Called from any thread. */
    void wake();

    /** Tells that the target has confirmed a commit at this position of the source. */
    default void stored(Source source, Position position) {}

    /** Whether a reader is waiting for the position to move, so that progress is to be stored at once. */
    default boolean isAwaited() {
        return false;
    }

    /** A sink that can tell whether its next call could block. */
    interface BoundedSink extends LogSink {
        boolean hasRoom();
    }
}
