package dev.instep.source.postgres.position;

import static java.util.stream.Collectors.joining;

import dev.instep.source.postgres.server.Server;
import dev.instep.spi.UnavailableException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Where the log ends, and which transactions are still at work. Thread-safe.
 *
 * <p>A commit is logged, then waits for the disk and for any synchronous standby, and only then becomes visible. It
 * keeps its locks until after that.
 */
public final class Wal {
    private static final int PAGE_HEADER_BYTES = 24;
    private static final int SEGMENT_HEADER_BYTES = 40;
    private static final long VISIBLE_WITHIN_MS = 10_000;
    private static final long LONGEST_PAUSE_MS = 100;

    private static final String NOW =
            "SELECT pg_current_snapshot(), pg_current_wal_insert_lsn(), pg_current_wal_flush_lsn()";
    private static final String RUNNING = "WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE granted)"
            + " SELECT transactionid FROM locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock'";
    private static final String WRITING = RUNNING + " AND virtualtransaction IN (SELECT virtualtransaction FROM locks"
            + " WHERE mode = 'RowExclusiveLock'"
            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    private final Server server;

    /**
     * The server at one moment.
     *
     * @param inserted the end of the last record
     * @param flushed how much of the log is on disk, and so can be streamed
     */
    public record Now(Snapshot snapshot, long inserted, long flushed) {}

    public Wal(Server server) {
        this.server = server;
    }

    public Now now() {
        List<String> row = server.rows(NOW).get(0);
        return new Now(new Snapshot(row.get(0)), recordEnd(Lsn.parse(row.get(1))), Lsn.parse(row.get(2)));
    }

    /**
     * With synchronous_commit off, queries see commits that are not on disk, and the server may leave the log's tail
     * unwritten for seconds. Committing an empty message writes it, so the end can be reached and survives a crash.
     */
    public WalPosition end() {
        Now now = now();
        if (now.flushed() < now.inserted()) {
            server.rows("SELECT pg_logical_emit_message(true, 'instep', '')");
        }
        return new WalPosition(
                server.facts().log(), now.inserted(), now.snapshot().finished(), List.of(), null);
    }

    /** The transactions that have written to these relations, and that queries may not see yet. */
    public Xids writersOf(List<Integer> relations) {
        String oids = relations.stream().map(Integer::toUnsignedString).collect(joining(",", "{", "}"));
        return xids(server.column(WRITING + " AND relation = ANY (?::oid[]))", oids));
    }

    /** The same for the whole database. */
    public Xids writers() {
        return xids(server.column(WRITING + ")"));
    }

    /** Returns once none of the transactions is at work. */
    public void awaitFinished(Xids xids) {
        Xids left = xids.isEmpty() ? xids : xids.keeping(now().snapshot()::isUnfinished);
        long start = System.nanoTime();
        for (long pauseMs = 1; !left.isEmpty(); pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
            if (System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(VISIBLE_WITHIN_MS)) {
                throw new UnavailableException("Rows cannot be read before the transaction "
                        + left.stream().mapToObj(Integer::toUnsignedString).collect(joining(", "))
                        + " ends. It is still open, or waits for a synchronous standby; see pg_stat_activity.");
            }
            pause(pauseMs);
            // Unlike a snapshot, the locks also rule out an id that a crash has undone.
            Set<Integer> running = xids(server.column(RUNNING)).stream().boxed().collect(Collectors.toSet());
            left = left.keeping(running::contains);
        }
    }

    /** Sleeps between two looks at the server. */
    public static void pause(long ms) {
        try {
            Thread.sleep(ms);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("Interrupted while waiting for PostgreSQL.", e);
        }
    }

    /** At a page's start the server tells where the next record will begin, past a header that no reader reports. */
    private long recordEnd(long next) {
        if (next % server.facts().walSegmentBytes() == SEGMENT_HEADER_BYTES) {
            return next - SEGMENT_HEADER_BYTES;
        }
        return next % server.facts().walPageBytes() == PAGE_HEADER_BYTES ? next - PAGE_HEADER_BYTES : next;
    }

    private static Xids xids(List<String> ids) {
        return ids.stream().map(Integer::parseUnsignedInt).reduce(Xids.NONE, Xids::plus, Xids::plus);
    }
}
