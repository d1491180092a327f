package dev.instep.source.mongodb.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Puts the events of one or more streams in commit order, in bounded memory. Thread-safe.
 *
 * <p>A transaction's events share one cluster time. Each stream says up to which time it has given everything, and
 * events are let through up to the least of those. So transactions stay whole even across streams.
 */
final class Merge {
    private static final int LANE_BYTES = 1 << 20;
    private static final int TAKE_EVENTS = 2000;

    private final List<Lane> lanes = new ArrayList<>();
    private long passed;
    private boolean closed;
    private @Nullable RuntimeException failure;

    /**
     * Events in commit order, perhaps none.
     *
     * @param whole whether they include everything up to {@code time}; if not, they are a piece of its transaction
     */
    record Stretch(List<Event> events, long time, boolean whole) {}

    /** One stream's events that wait to be taken. */
    static final class Lane {
        private final Deque<Event> events = new ArrayDeque<>();
        private long bytes;
        private long complete;

        private boolean isFull() {
            return bytes >= LANE_BYTES;
        }
    }

    Merge(long start) {
        this.passed = start;
    }

    synchronized Lane addLane() {
        Lane lane = new Lane();
        lane.complete = passed;
        lanes.add(lane);
        return lane;
    }

    /**
     * Adds events, then waits for room.
     *
     * @param complete the stream has now given everything up to this time
     * @return whether more are wanted
     */
    synchronized boolean put(Lane lane, List<Event> events, long complete) throws InterruptedException {
        for (Event event : events) {
            lane.events.add(event);
            lane.bytes += event.size;
        }
        if (complete > lane.complete || !events.isEmpty()) {
            lane.complete = Math.max(lane.complete, complete);
            notifyAll();
        }
        while (!closed && lane.isFull()) {
            wait();
        }
        return !closed;
    }

    /** The next stretch; null if there is none within the limit, or once closed. */
    synchronized @Nullable Stretch take(long limitMs) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(limitMs);
        while (!closed) {
            Stretch stretch = next();
            if (stretch != null) {
                notifyAll();
                return stretch;
            }
            if (failure != null) {
                throw failure;
            }
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                break;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return null;
    }

    private @Nullable Stretch next() {
        long horizon = Long.MAX_VALUE;
        boolean clogged = false;
        for (Lane lane : lanes) {
            horizon = Math.min(horizon, lane.complete);
            clogged |= lane.isFull() && lane.events.getFirst().time == passed + 1;
        }
        if (horizon > passed) {
            passed = lanes.stream().map(Merge::cut).reduce(horizon, Math::min);
            return new Stretch(drain(passed), passed, true);
        }
        return clogged ? new Stretch(drain(passed + 1), passed + 1, false) : null;
    }

    /** The time at which a lane has given enough for one stretch. */
    private static long cut(Lane lane) {
        return lane.events.size() <= TAKE_EVENTS
                ? Long.MAX_VALUE
                : lane.events.stream().skip(TAKE_EVENTS).findFirst().orElseThrow().time;
    }

    private List<Event> drain(long time) {
        List<Event> events = new ArrayList<>();
        for (Lane lane : lanes) {
            while (!lane.events.isEmpty() && lane.events.getFirst().time <= time) {
                Event event = lane.events.removeFirst();
                lane.bytes -= event.size;
                events.add(event);
            }
        }
        if (lanes.size() > 1) {
            events.sort(Comparator.comparingLong(event -> event.time));
        }
        return events;
    }

    /** A stream failed. What came before is still good. */
    synchronized void fail(RuntimeException thrown) {
        failure = failure == null ? thrown : failure;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
