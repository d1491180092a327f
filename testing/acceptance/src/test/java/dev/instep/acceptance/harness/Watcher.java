package dev.instep.acceptance.harness;

import dev.instep.kit.RedisServer;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import redis.clients.jedis.Jedis;

/** An application that reads Redis over and over, and remembers each different answer. */
public final class Watcher<T> implements AutoCloseable {
    private static final long PAUSE_NANOS = 500_000;

    private final Set<T> seen = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> reading;
    private volatile boolean stopping;

    /** Reads once before it returns. The reading must not give null. */
    public Watcher(RedisServer redis, Function<Jedis, T> read) {
        Jedis client = redis.client();
        seen.add(read.apply(client));
        Runnable loop = () -> {
            try (client) {
                while (!stopping) {
                    seen.add(read.apply(client));
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
                seen.add(read.apply(client));
            }
        };
        reading = CompletableFuture.runAsync(loop, work -> new Thread(work, "watcher").start());
    }

    /** Reads a last time, stops, and returns all that it saw. */
    public Set<T> stop() {
        close();
        return seen;
    }

    @Override
    public void close() {
        stopping = true;
        reading.join();
    }
}
