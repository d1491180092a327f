package dev.instep.source.mongodb.log;

import com.mongodb.MongoCommandException;
import dev.instep.source.mongodb.server.Connection;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.source.mongodb.server.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The change streams of one reader: the database's if the account may watch that, else one for each collection. */
final class Feeds implements AutoCloseable {
    private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long FAREWELL_MS = 2000;

    private final Deployment deployment;
    private final Merge merge;
    private final List<Feed> feeds = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Connection connection;
    private volatile long busyUntilNanos = System.nanoTime();

    Feeds(Deployment deployment, Merge merge, Watch all, long start) {
        this.deployment = deployment;
        this.merge = merge;
        if (all.collections().size() == 1 || mayWatchDatabase(all)) {
            feeds.add(new Feed(all, this, start));
        } else {
            all.collections()
                    .forEach(name -> feeds.add(new Feed(new Watch(List.of(name), all.withUpdates()), this, start)));
        }
        this.connection = deployment.patientConnection();
    }

    void start() {
        feeds.forEach(feed -> threads.add(daemon("mongodb-stream", () -> feed.run(connection))));
    }

    List<Feed> all() {
        return feeds;
    }

    Merge merge() {
        return merge;
    }

    boolean isSharded() {
        return deployment.isSharded();
    }

    void noteEvents() {
        busyUntilNanos = System.nanoTime() + BUSY_NANOS;
    }

    /** Whether another stream's events, or a caller of the log's end, wait for a stream's progress. */
    boolean isAwaited() {
        return deployment.isHurried() || (feeds.size() > 1 && System.nanoTime() - busyUntilNanos < 0);
    }

    private boolean mayWatchDatabase(Watch all) {
        try {
            deployment.connection().cursor(all.fromNow()).close();
            return true;
        } catch (MongoCommandException e) {
            if (e.getErrorCode() == Failures.UNAUTHORIZED) {
                return false;
            }
            throw e;
        }
    }

    /** Returns at once. Each stream closes its cursor when its wait ends, unless its link is dead. */
    @Override
    public void close() {
        merge.close();
        daemon("mongodb-close", () -> {
            try (connection) {
                for (Thread thread : threads) {
                    thread.join(FAREWELL_MS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
