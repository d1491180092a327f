package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.UnavailableException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells an idle deployment from a stalled one, when the streams make no progress. A stream shows only what a majority
 * has, so without one it goes on answering, with nothing.
 */
final class Pulse {
    private static final long SLOW_MS = 2000;
    private static final long SILENCE_MS = 10_000;

    /** An idle shard writes a no-op every ten seconds by default, and may skip one. */
    private static final long SHARD_SILENCE_MS = 45_000;

    private final Deployment deployment;
    private final List<Feed> feeds;
    private long wellAtNanos = System.nanoTime();

    Pulse(Deployment deployment, List<Feed> feeds) {
        this.deployment = deployment;
        this.feeds = feeds;
    }

    void progress() {
        wellAtNanos = System.nanoTime();
    }

    /**
     * Whether there is nothing to read after this time.
     *
     * @throws UnavailableException after too long with neither that nor progress
     */
    boolean isIdle(long time) {
        long unwellMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - wellAtNanos);
        List<Feed> slow =
                feeds.stream().filter(feed -> feed.silentMs() > SLOW_MS).toList();
        if (!slow.isEmpty()) {
            if (slow.stream().allMatch(feed -> deployment.isWorkingOn(feed.cursorId()))) {
                progress(); // It is passing over other collections' entries.
            } else if (unwellMs > SILENCE_MS) {
                throw new UnavailableException("The change stream of " + deployment.endpoint() + " has gone silent.");
            }
            return false;
        }
        boolean sharded = deployment.isSharded();
        if (!sharded && time >= deployment.lastWrite()) {
            progress();
            return true;
        }
        if (unwellMs > (sharded ? SHARD_SILENCE_MS : SILENCE_MS)) {
            throw new UnavailableException("The change stream of " + deployment.endpoint() + " has stalled: no write"
                    + " reaches a majority of " + (sharded ? "one shard's" : "its")
                    + " members. Bring those with data back up.");
        }
        return sharded;
    }
}
