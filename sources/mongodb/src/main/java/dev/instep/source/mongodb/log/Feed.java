package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.bson.Bson;
import dev.instep.source.mongodb.server.Connection;
import dev.instep.source.mongodb.server.Cursor;
import dev.instep.spi.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;

/**
 * Reads one change stream on a thread of its own, so that the server prepares a batch while the last is rendered.
 *
 * <p>No event marks the end of a transaction. But a member of a replica set logs one at a single time, and ends a batch
 * only when that is full or the oplog has no more. So a batch with room to spare ends with a whole transaction, and
 * nothing waits. A router passes on whatever it has, so there a time is complete only once a later one is seen.
 */
final class Feed {
    private static final int MAX_BATCH = 2000;
    private static final int MIN_BATCH = 16;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int SURELY_UNCUT_BYTES = 8 << 20;

    /** An event ends the wait at once. This bounds how late progress past other collections is known. */
    private static final int QUIET_WAIT_MS = 100;

    /** While something waits for this stream's progress. */
    private static final int BUSY_WAIT_MS = 4;

    private final Watch watch;
    private final Feeds feeds;
    private final Merge.Lane lane;
    private final long start;
    private int batchSize = 4 * MIN_BATCH;
    private boolean cutShort;
    private volatile long cursorId;
    private volatile long askedAtNanos;
    private volatile boolean asking;

    Feed(Watch watch, Feeds feeds, long start) {
        this.watch = watch;
        this.feeds = feeds;
        this.lane = feeds.merge().addLane();
        this.start = start;
    }

    /** How long the server has owed an answer. */
    long silentMs() {
        return asking ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - askedAtNanos) : 0;
    }

    long cursorId() {
        return cursorId;
    }

    /** The stream starts at the position itself, as its first token would otherwise claim a time it has not read. */
    void run(Connection connection) {
        try {
            BsonDocument command = watch.from(start, 0);
            while (true) {
                ask();
                try (Cursor cursor = connection.cursor(command)) {
                    cursorId = cursor.id();
                    while (cursor.id() != 0) {
                        if (!pass(cursor)) {
                            return;
                        }
                    }
                    command = watch.after(cursor.resumeToken());
                }
            }
        } catch (InterruptedException e) {
            feeds.merge().fail(new UnavailableException("Reading the change stream was interrupted."));
        } catch (RuntimeException e) {
            feeds.merge().fail(e);
        } catch (Error e) {
            feeds.merge().fail(new IllegalStateException("The change stream's thread failed", e));
        }
    }

    private boolean pass(Cursor cursor) throws InterruptedException {
        ask();
        cursor.await(batchSize, cutShort ? 1 : feeds.isAwaited() ? BUSY_WAIT_MS : QUIET_WAIT_MS);
        asking = false;
        byte[] bytes = cursor.bytes();
        List<Event> events = new ArrayList<>();
        int count = 0;
        for (int element = cursor.first(); bytes[element] != Bson.END; element = Bson.next(bytes, element)) {
            Event event = new Event(bytes, Bson.value(bytes, element));
            count++;
            if (event.time > start) {
                events.add(event);
            }
        }
        cutShort = count >= batchSize || bytes.length >= SURELY_UNCUT_BYTES || cursor.id() == 0;
        if (count > 0) {
            feeds.noteEvents();
            batchSize = Math.max(MIN_BATCH, Math.min(MAX_BATCH, BATCH_BYTES / (bytes.length / count)));
        }
        long reached = cursor.resumeTime();
        return feeds.merge().put(lane, events, cutShort || feeds.isSharded() ? reached - 1 : reached);
    }

    private void ask() {
        askedAtNanos = System.nanoTime();
        asking = true;
    }
}
