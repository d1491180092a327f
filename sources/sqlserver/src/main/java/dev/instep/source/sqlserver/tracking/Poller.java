package dev.instep.source.sqlserver.tracking;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.sqlserver.schema.Catalog;
import dev.instep.source.sqlserver.server.Server;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Polls on a connection of its own until closed. */
public final class Poller implements LogReader {
    /** After a poll that found something, the pause is this many times shorter. */
    private static final int BUSY_SPEEDUP = 10;

    private final Server server;
    private final Catalog catalog;
    private final TrackingPosition from;
    private final List<TableChanges> tables;
    private final Semaphore hurry;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    /** A permit of {@code hurry} ends the pause between two polls. */
    public Poller(
            Server server, Catalog catalog, TrackingPosition from, List<Subscription> subscriptions, Semaphore hurry) {
        this.server = server;
        this.catalog = catalog;
        this.from = from;
        this.hurry = hurry;
        tables = IntStream.range(0, subscriptions.size())
                .mapToObj(index -> new TableChanges(index, subscriptions.get(index)))
                .toList();
    }

    @Override
    public void read(LogSink sink) {
        ConnectionPool.Connector connector = server.connector();
        try {
            if (!closed) {
                Connection own = connector.connect();
                connection = own;
                poll(new Poll(own, server.address().queryTimeoutMs(), tables, from, sink), sink);
            }
        } catch (SQLException e) {
            if (!closed) {
                throw connector.failure(e);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("Interrupted while following " + server.address() + ".", e);
        } finally {
            ConnectionPool.discard(connection);
        }
    }

    private void poll(Poll poll, LogSink sink) throws SQLException, InterruptedException {
        // Tracking gives no commit times. The previous poll's start is the earliest that a new commit can have.
        long previousMs = System.currentTimeMillis();
        boolean first = true;
        while (!closed) {
            long startedMs = System.currentTimeMillis();
            boolean reported = poll.run();
            if (first) {
                reported |= dropUnmarkedIfAltered(poll);
                first = false;
            }
            sink.commit(poll.position(), reported ? previousMs : 0);
            previousMs = startedMs;
            int pauseMs = server.address().pollMs() / (reported ? BUSY_SPEEDUP : 1);
            if (hurry.tryAcquire(pauseMs, TimeUnit.MILLISECONDS)) {
                hurry.drainPermits();
            }
        }
    }

    /** A table that got its first mark in this poll may have been altered between its description and now. */
    private boolean dropUnmarkedIfAltered(Poll poll) {
        boolean any = false;
        for (TableChanges table : tables) {
            if (!from.marks().containsKey(table.name())
                    && poll.position().marks().containsKey(table.name())
                    && !catalog.describe(table.name()).equals(table.table())) {
                poll.drop(table, table.name() + " was altered");
                any = true;
            }
        }
        return any;
    }

    @Override
    public void close() {
        closed = true;
        hurry.release();
        ConnectionPool.discard(connection);
    }
}
