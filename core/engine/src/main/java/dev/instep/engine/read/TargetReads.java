package dev.instep.engine.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.instep.engine.support.Beacon;
import dev.instep.engine.support.Threads;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.Position;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Reading;
import dev.instep.spi.target.TargetReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread and one link that serve all reads of a pipeline's target. Batching is by back-pressure: the lookups that
 * queue up during one round trip share the next, and its one reading of the state. Thread-safe.
 *
 * <p>While the target is down nobody waits for it: rounds end at once with a doubt, and the thread tries to reconnect.
 */
final class TargetReads {
    private static final Logger LOG = LoggerFactory.getLogger(TargetReads.class);
    private static final int BATCH_LOOKUPS = 512;
    private static final int MAX_WAITERS = 10_000;
    private static final long RECONNECT_NANOS = MILLISECONDS.toNanos(250);
    private static final long FIRST_POLL_NANOS = MILLISECONDS.toNanos(1);
    private static final long LONGEST_POLL_NANOS = MILLISECONDS.toNanos(50);

    private final String pipeline;
    private final Supplier<TargetReader> readers;
    private final Beacon beacon;
    private final Standings standings;
    private final Thread thread;
    private final AtomicBoolean started = new AtomicBoolean();
    private final Queue<Asked> asked = new ConcurrentLinkedQueue<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiterCount = new AtomicInteger();
    private volatile @Nullable Standing outage;
    private @Nullable TargetReader reader;

    /** What some lookups found, which is nothing if the standing has a doubt. */
    record Round(Standing standing, List<Found> found) {}

    private record Asked(List<Lookup> lookups, CompletableFuture<Round> round) {}

    private record Waiter(
            Predicate<Standing> until, long sinceNanos, long deadlineNanos, CompletableFuture<Standing> end) {}

    TargetReads(String pipeline, Supplier<TargetReader> readers, Beacon beacon, Standings standings) {
        this.pipeline = pipeline;
        this.readers = readers;
        this.beacon = beacon;
        this.standings = standings;
        this.thread = Threads.daemon(this::run, pipeline + "-reads");
    }

    CompletableFuture<Round> ask(List<Lookup> lookups) {
        Standing down = outage;
        if (down != null) {
            return completedFuture(new Round(down, List.of()));
        }
        CompletableFuture<Round> round = new CompletableFuture<>();
        asked.add(new Asked(lookups, round));
        wake();
        return round;
    }

    /** The first standing that meets the condition, or else the first one after the deadline. */
    CompletableFuture<Standing> await(Predicate<Standing> until, long deadlineNanos) {
        Standing down = outage;
        if (down != null && until.test(down)) {
            return completedFuture(down);
        }
        if (waiterCount.get() >= MAX_WAITERS) {
            return failedFuture(
                    ReadException.unavailable(MAX_WAITERS + " requests are waiting for the target already."));
        }
        CompletableFuture<Standing> end = new CompletableFuture<>();
        waiterCount.incrementAndGet();
        waiters.add(new Waiter(until, System.nanoTime(), deadlineNanos, end));
        wake();
        return end;
    }

    private void wake() {
        if (!started.get() && !started.getAndSet(true)) {
            thread.start();
        }
        LockSupport.unpark(thread);
    }

    private void run() {
        List<Asked> batch = new ArrayList<>();
        List<Lookup> lookups = new ArrayList<>();
        while (true) {
            for (Asked next; lookups.size() < BATCH_LOOKUPS && (next = asked.poll()) != null; ) {
                batch.add(next);
                lookups.addAll(next.lookups);
            }
            if (waiters.isEmpty()) {
                beacon.stopAwaiting();
                if (batch.isEmpty() && outage == null) {
                    LockSupport.park(this);
                    continue;
                }
            } else {
                beacon.await(this::wake);
            }
            Round round = read(lookups);
            deliver(batch, round);
            batch.clear();
            lookups.clear();
            long pollNanos = release(round.standing);
            if (outage != null) {
                pause();
            } else if (asked.isEmpty() && !waiters.isEmpty()) {
                // This process's own writer cuts the sleep short; another's can only be polled.
                LockSupport.parkNanos(this, pollNanos);
            }
        }
    }

    private Round read(List<Lookup> lookups) {
        long startNanos = System.nanoTime();
        boolean wasOpen = reader != null;
        try {
            if (reader == null) {
                reader = readers.get();
            }
            Position mark = beacon.mark();
            Reading reading = reader.read(Standings.FIELDS, lookups);
            Round round = new Round(standings.of(reading, mark), reading.found());
            if (outage != null) {
                LOG.info("{}: the target answers reads again", pipeline);
                outage = null;
            }
            return round;
        } catch (RuntimeException e) {
            if (reader != null) {
                reader.close();
                reader = null;
            }
            // A server may have hung up on a link that lay idle.
            return wasOpen && System.nanoTime() - startNanos < RECONNECT_NANOS ? read(lookups) : failed(e);
        }
    }

    private Round failed(RuntimeException e) {
        if (outage == null && (e instanceof UnavailableException || e instanceof RefusedException)) {
            LOG.warn("{}: reads go to the source: {}", pipeline, e.getMessage());
        } else if (outage == null) {
            LOG.error("{}: reads go to the source after an internal error, which is worth reporting.", pipeline, e);
        }
        Standing down = Standing.doubted("the target does not answer (" + e.getMessage() + ")");
        outage = down;
        return new Round(down, List.of());
    }

    private static void deliver(List<Asked> batch, Round all) {
        int from = 0;
        for (Asked each : batch) {
            int to = all.standing.doubt() == null ? from + each.lookups.size() : 0;
            each.round.complete(new Round(all.standing, all.found.subList(from, to)));
            from = to;
        }
    }

    /** Ends the waits that are over, and gives how soon the others are to be looked at again. */
    private long release(Standing standing) {
        long pollNanos = LONGEST_POLL_NANOS;
        long now = System.nanoTime();
        for (Iterator<Waiter> each = waiters.iterator(); each.hasNext(); ) {
            Waiter waiter = each.next();
            if (waiter.until.test(standing) || now - waiter.deadlineNanos >= 0) {
                each.remove();
                waiterCount.decrementAndGet();
                waiter.end.complete(standing);
            } else {
                pollNanos = Math.min(pollNanos, FIRST_POLL_NANOS + (now - waiter.sinceNanos) / 4);
            }
        }
        return pollNanos;
    }

    /** Sends away those who queued up before the outage was known, and waits before the next try. */
    private void pause() {
        Round none = new Round(requireNonNull(outage), List.of());
        long endNanos = System.nanoTime() + RECONNECT_NANOS;
        for (long left = RECONNECT_NANOS; left > 0; left = endNanos - System.nanoTime()) {
            for (Asked late; (late = asked.poll()) != null; ) {
                late.round.complete(none);
            }
            LockSupport.parkNanos(this, left);
        }
    }
}
