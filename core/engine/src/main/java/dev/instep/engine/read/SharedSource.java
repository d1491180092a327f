package dev.instep.engine.read;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.instep.engine.support.Beacon;
import dev.instep.engine.support.Threads;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The readers' own link to the source, opened when first needed and again after a failure. Thread-safe. */
final class SharedSource {
    /** How long a reader waits for the source, its time in a queue included. */
    static final int LIMIT_SECONDS = 5;

    private static final long RECONNECT_NANOS = MILLISECONDS.toNanos(250);

    private final Supplier<Source> sources;
    private final Beacon beacon;
    private final ExecutorService thread;
    private final AtomicReference<@Nullable CompletableFuture<Goal>> nextEnd = new AtomicReference<>();
    private @Nullable Source open;
    private @Nullable RuntimeException failure;
    private long failedAtNanos;

    /**
     * The log's end at one moment.
     *
     * @param askedAtNanos just before that moment
     * @param logWentBack the target has been further, so its position says nothing about this log
     */
    record Goal(Position position, long askedAtNanos, boolean logWentBack) {
        boolean isHeldAt(Standing standing) {
            return !logWentBack && standing.covers(position);
        }
    }

    SharedSource(String pipeline, Supplier<Source> sources, Beacon beacon) {
        this.sources = sources;
        this.beacon = beacon;
        this.thread = Executors.newSingleThreadExecutor(task -> Threads.daemon(task, pipeline + "-end"));
    }

    /** The log's end at some moment after this call. Callers share a query that has not started yet. */
    CompletableFuture<Goal> end() {
        CompletableFuture<Goal> mine = new CompletableFuture<>();
        CompletableFuture<Goal> waiting = nextEnd.compareAndExchange(null, mine);
        if (waiting == null) {
            thread.execute(() -> takeEnd(mine));
        }
        return (waiting == null ? mine : waiting).copy().orTimeout(LIMIT_SECONDS, SECONDS);
    }

    private void takeEnd(CompletableFuture<Goal> goal) {
        nextEnd.set(null);
        long askedAtNanos = System.nanoTime();
        Position mark = beacon.mark();
        try {
            Position end = Objects.requireNonNullElseGet(beacon.endOfFollowedLog(), () -> use(Source::end));
            goal.complete(new Goal(end, askedAtNanos, mark != null && !end.covers(mark)));
        } catch (RuntimeException e) {
            goal.completeExceptionally(e);
        }
    }

    /** Blocks for as long as the source does. */
    <T> T use(Function<Source, T> work) {
        Source source = source();
        try {
            return work.apply(source);
        } catch (UnavailableException e) {
            drop(source);
            throw e;
        } catch (IllegalStateException e) {
            throw isOpen(source)
                    ? e
                    : new UnavailableException("Another read's failure closed the link to the source.", e);
        }
    }

    private synchronized Source source() {
        if (open == null) {
            if (failure != null && System.nanoTime() - failedAtNanos < RECONNECT_NANOS) {
                throw failure;
            }
            try {
                open = sources.get();
            } catch (UnavailableException | RefusedException e) {
                failure = e;
                failedAtNanos = System.nanoTime();
                throw e;
            }
            beacon.readPositionsWith(open::position);
        }
        return open;
    }

    private synchronized boolean isOpen(Source source) {
        return source.equals(open);
    }

    private synchronized void drop(Source failed) {
        if (failed.equals(open)) {
            open = null;
            failed.close();
        }
    }
}
