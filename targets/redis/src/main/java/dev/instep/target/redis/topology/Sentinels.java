package dev.instep.target.redis.topology;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.RedisUrl;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Finds the primary through the sentinels, and cuts the link to it once they name another: a replaced primary takes
 * writes for some seconds more, and all of them are lost.
 *
 * <p>Each sentinel is watched by a thread of its own, so that a silent one delays neither the others nor the writer.
 */
public final class Sentinels {
    private static final long POLL_MS = 500;

    private final RedisUrl url;
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Whom a sentinel takes for the primary. The epoch grows with each failover. */
    private record Opinion(Host primary, long epoch) {}

    private Sentinels(RedisUrl url) {
        this.url = url;
    }

    public static SinglePrimary connect(RedisUrl url) {
        return new Sentinels(url).connect();
    }

    private SinglePrimary connect() {
        Map<Host, Opinion> opinions = new HashMap<>();
        List<RuntimeException> failures = new ArrayList<>();
        for (Host sentinel : url.hosts()) {
            try (Link link = open(sentinel)) {
                opinions.put(sentinel, ask(link));
            } catch (UnavailableException e) {
                failures.add(new UnavailableException("No sentinel answers. " + e.getMessage(), e));
            } catch (RefusedException e) {
                failures.add(0, e);
            }
        }
        Opinion newest = opinions.values().stream()
                .max(Comparator.comparingLong(Opinion::epoch))
                .orElseThrow(() -> failures.get(0));
        Link primary = openPrimary(newest.primary());
        for (Host sentinel : url.hosts()) {
            Opinion opinion = opinions.get(sentinel);
            boolean agrees = opinion != null && opinion.primary().equals(newest.primary());
            Thread watcher = new Thread(new Watcher(sentinel, primary, newest.epoch(), agrees), "redis-sentinel");
            watcher.setDaemon(true);
            watcher.start();
        }
        return new SinglePrimary(primary, closed::countDown);
    }

    private Link openPrimary(Host host) {
        Link link = Link.open(host, url.server());
        // Without the right to ask, the check says what is missing.
        if (link.call("INFO", "replication") instanceof byte[] info
                && !"master".equals(Replies.info(info).get("role"))) {
            link.close();
            throw new UnavailableException("The sentinels name " + host
                    + " as the primary, but it is a replica. Wait for the failover to end.");
        }
        return link;
    }

    private Link open(Host sentinel) {
        try {
            return Link.open(sentinel, url.sentinel());
        } catch (RefusedException e) {
            if (e.problems().get(0).cause().contains("password")) {
                throw new RefusedException(
                        e.problems().get(0).cause(),
                        "It is a sentinel: give its own log-in with the options sentinel_user and sentinel_password.");
            }
            throw e;
        }
    }

    private Opinion ask(Link sentinel) {
        // During a failover only the second command gives the new address.
        sentinel.write(Commands.of("SENTINEL", "MASTER", url.service())
                .add("SENTINEL", "GET-MASTER-ADDR-BY-NAME", url.service()));
        sentinel.flush();
        Object details = sentinel.read();
        Object address = sentinel.read();
        if (address == null) {
            throw new RefusedException(
                    "The sentinel at " + sentinel.host() + " knows no primary named '" + url.service() + "'.",
                    "End the URL with a name that SENTINEL MASTERS lists.");
        }
        if (ErrorReply.is(address, "ERR")) {
            throw new RefusedException(
                    "The server at " + sentinel.host() + " is not a sentinel.",
                    "Name the sentinels' ports, or start the URL with redis://.");
        }
        List<?> parts = Replies.list(address);
        return new Opinion(
                new Host(Replies.text(parts.get(0)), Integer.parseInt(Replies.text(parts.get(1)))),
                Long.parseLong(Replies.map(details).getOrDefault("config-epoch", "0")));
    }

    private final class Watcher implements Runnable {
        private final Host sentinel;
        private final Link primary;
        private final long epoch;
        private boolean agreed;

        Watcher(Host sentinel, Link primary, long epoch, boolean agreed) {
            this.sentinel = sentinel;
            this.primary = primary;
            this.epoch = epoch;
            this.agreed = agreed;
        }

        @Override
        public void run() {
            while (pause()) {
                try (Link link = open(sentinel)) {
                    do {
                        weigh(ask(link));
                    } while (pause());
                } catch (UnavailableException | RefusedException ignored) {
                    // A sentinel that is away says nothing about the primary. It is asked again.
                }
            }
        }

        private void weigh(Opinion opinion) {
            if (opinion.primary().equals(primary.host())) {
                agreed = true;
            } else if (agreed || opinion.epoch() > epoch) {
                // One that never agreed and has no newer epoch has merely missed the last failover.
                primary.cut("The sentinels now name " + opinion.primary() + " as the primary, in place of "
                        + primary.host() + ".");
                closed.countDown();
            }
        }

        private boolean pause() {
            try {
                return !closed.await(POLL_MS, MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
    }
}
