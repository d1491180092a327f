package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.query.Catalog;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import java.util.List;

/** Follows collections from a position: {@link Feeds} read, {@link Merge} orders, and {@link Transactions} report. */
public final class ChangeReader implements LogReader {
    private static final long HEARTBEAT_MS = 1000;

    private final Deployment deployment;
    private final Catalog catalog;
    private final Oplog oplog;
    private final OplogPosition from;
    private final List<Subscription> subscriptions;
    private final Merge merge;
    private volatile boolean closed;

    public ChangeReader(
            Deployment deployment, Catalog catalog, Oplog oplog, OplogPosition from, List<Subscription> subscriptions) {
        this.deployment = deployment;
        this.catalog = catalog;
        this.oplog = oplog;
        this.from = from;
        this.subscriptions = subscriptions;
        this.merge = new Merge(from.time());
    }

    @Override
    public void read(LogSink sink) {
        try {
            deployment.guard(() -> follow(sink));
        } catch (UnavailableException | IllegalStateException e) {
            // Closing the source under a closed reader breaks whatever that was still asking.
            if (!closed) {
                throw e;
            }
        }
    }

    private boolean follow(LogSink sink) {
        if (closed) {
            return false;
        }
        oplog.whyLost(from).ifPresent(why -> {
            throw new LogLostException(why);
        });
        List<Followed> collections = Followed.all(subscriptions);
        Transactions transactions = new Transactions(deployment, catalog, collections, from, sink);
        try (Feeds feeds = new Feeds(deployment, merge, Followed.watch(collections), from.time())) {
            feeds.start();
            Pulse pulse = new Pulse(deployment, feeds.all());
            while (!closed) {
                Merge.Stretch stretch = merge.take(HEARTBEAT_MS);
                if (stretch != null) {
                    transactions.report(stretch);
                    pulse.progress();
                } else if (!closed && pulse.isIdle(transactions.time())) {
                    transactions.heartbeat();
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void close() {
        closed = true;
        merge.close();
    }
}
