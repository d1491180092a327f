package dev.instep.source.postgres.log;

import dev.instep.source.postgres.position.Wal;
import dev.instep.source.postgres.position.WalPosition;
import dev.instep.source.postgres.position.Xids;
import dev.instep.source.postgres.schema.Marks;
import dev.instep.source.postgres.setup.Publication;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Looks at the catalog, from a thread of its own, whenever transactions have ended. It looks soon after the log moves,
 * at once for a caller who waits, and once a second otherwise; and it keeps to a small share of the server's time.
 */
final class CatalogWatch {
    private static final long SETTLE_MS = 5;
    private static final long BUSY_GAP_MS = 50;
    private static final long IDLE_GAP_MS = 1000;
    private static final int GAP_TO_WORK = 20;

    private final Wal wal;
    private final Marks marks;
    private final Publication publication;
    private final Semaphore stirred = new Semaphore(0);
    private final Semaphore hurried = new Semaphore(0);
    private volatile Look look;

    /**
     * What was seen. The marks are at least as new as the snapshot.
     *
     * @param writers the transactions that were writing to a table when its mark was seen to change. The log may lack
     *     what they wrote before the change, so the table must not be read until they have ended.
     */
    record Look(Wal.Now now, long atMs, List<Marks.Mark> marks, List<String> digests, Xids writers) {}

    /** Takes a first look, and sets it against the digests of the position that the reader starts from. */
    CatalogWatch(Wal wal, Marks marks, Publication publication, List<String> digests) {
        this.wal = wal;
        this.marks = marks;
        this.publication = publication;
        look = take(wal.now(), digests, Xids.NONE);
    }

    Look look() {
        return look;
    }

    /** The log has moved. */
    void stir() {
        if (stirred.availablePermits() == 0) {
            stirred.release();
        }
    }

    void hurryTo(WalPosition end) {
        if (end.finished() > look.now().snapshot().finished()) {
            hurried.release();
            stir();
        }
    }

    /** Runs until a query fails or the thread is interrupted. */
    void run(Pulse pulse) throws IOException, InterruptedException {
        long patienceMs = BUSY_GAP_MS;
        while (true) {
            if (stirred.tryAcquire(patienceMs, TimeUnit.MILLISECONDS)) {
                // The commit that moved the log is not visible yet, and its rows are on their way to the target.
                awaitHurry(SETTLE_MS);
                patienceMs = SETTLE_MS;
            }
            // A commit may become visible long after it moved the log.
            patienceMs = Math.min(4 * patienceMs, IDLE_GAP_MS);
            stirred.drainPermits();
            hurried.drainPermits();
            long start = System.nanoTime();
            Wal.Now now = wal.now();
            if (now.snapshot().finished() != look.now().snapshot().finished()) {
                look = take(now, look.digests(), look.writers());
                pulse.send(true);
            }
            long gapMs = TimeUnit.NANOSECONDS.toMillis(GAP_TO_WORK * (System.nanoTime() - start));
            awaitHurry(Math.min(Math.max(BUSY_GAP_MS, gapMs), IDLE_GAP_MS));
        }
    }

    private void awaitHurry(long ms) throws InterruptedException {
        if (hurried.tryAcquire(ms, TimeUnit.MILLISECONDS)) {
            hurried.release();
        }
    }

    private Look take(Wal.Now now, List<String> known, Xids earlierWriters) {
        List<Marks.Mark> found = marks.read();
        Set<String> unchanged = Set.copyOf(known);
        List<Marks.Mark> changed = found.stream()
                .filter(mark -> !unchanged.contains(mark.digest()))
                .toList();
        Xids writers = earlierWriters.keeping(now.snapshot()::isUnfinished);
        if (!changed.isEmpty()) {
            publication.withdrawUnsafe();
            writers = writers.plus(wal.writersOf(Marks.relations(changed)));
        }
        return new Look(now, System.currentTimeMillis(), found, Marks.digests(found), writers);
    }
}
