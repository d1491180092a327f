package dev.instep.target.redis.topology;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.UnavailableException;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Link;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Some steps on their way through a cluster: pipelined to all their nodes at once, in rounds. A round repeats only
 * the steps that the last one redirected, in their first order.
 */
public final class Exchange {
    private static final Commands ASKING = Commands.of("ASKING");

    private final Cluster cluster;
    private final Commands commands;
    private final Route[] routes;
    private final @Nullable Object[] replies;

    /** For each step, the node that it was last told to ask. */
    private final @Nullable Host[] asked;

    private int[] open;

    /**
     * Where a step went.
     *
     * @param asking whether the node is still importing the slot, and so serves it only on request
     */
    public record Route(Link link, boolean asking) {
        /** To be called before writing a command or a transaction. */
        public void introduce() {
            if (asking) {
                link.write(ASKING);
            }
        }

        /** To be called before reading its reply. */
        public @Nullable ErrorReply skipIntroduction() {
            return link.skip(asking ? 1 : 0);
        }
    }

    Exchange(Cluster cluster, Commands commands) {
        this.cluster = cluster;
        this.commands = commands;
        this.routes = new Route[commands.steps()];
        this.replies = new Object[commands.steps()];
        this.asked = new Host[commands.steps()];
        this.open = IntStream.range(0, commands.steps()).toArray();
        send();
    }

    /** Follows redirections until every step has run, and gives their replies. */
    public List<@Nullable Object> finish() {
        Patience patience = new Patience(cluster.timeoutMs());
        while (receive()) {
            patience.pauseAfter(replies[open[0]]);
            redirect();
            send();
        }
        return Arrays.asList(replies);
    }

    /** The way by which a finished step reached its key. */
    public Route route(int step) {
        return routes[step];
    }

    private void send() {
        // Connecting may run commands of its own, so all of it is done before anything is written.
        for (int step : open) {
            Host importer = asked[step];
            Host node =
                    importer != null ? importer : cluster.slots().owner(JedisClusterCRC16.getSlot(commands.key(step)));
            routes[step] = new Route(cluster.link(node), importer != null);
        }
        Set<Link> used = new LinkedHashSet<>();
        try {
            for (int step : open) {
                routes[step].introduce();
                routes[step].link().writeStep(commands, step);
                used.add(routes[step].link());
            }
            used.forEach(Link::flush);
        } catch (UnavailableException e) {
            throw abandon(e);
        }
    }

    /** Reads the round's replies, and tells whether any step is left. */
    private boolean receive() {
        int left = 0;
        Set<ByteBuffer> waitingKeys = new HashSet<>();
        try {
            for (int step : open) {
                ErrorReply denied = routes[step].skipIntroduction();
                Object reply = routes[step].link().readStep(commands, step);
                replies[step] = denied == null ? reply : denied;
                if (replies[step] instanceof ErrorReply error && error.redirects()) {
                    open[left++] = step;
                    waitingKeys.add(ByteBuffer.wrap(commands.key(step)));
                } else if (left > 0 && waitingKeys.contains(ByteBuffer.wrap(commands.key(step)))) {
                    throw new UnavailableException(
                            "A slot of the Redis cluster changed hands between two commands for one key.");
                }
            }
        } catch (UnavailableException e) {
            throw abandon(e);
        }
        open = Arrays.copyOf(open, left);
        return left > 0;
    }

    private void redirect() {
        Link informant = null;
        for (int step : open) {
            asked[step] = null;
            if (replies[step] instanceof ErrorReply error && ErrorReply.is(error, "ASK")) {
                String text = error.text();
                asked[step] = SlotMap.address(text.substring(text.lastIndexOf(' ') + 1), error.server());
            } else if (ErrorReply.is(replies[step], "MOVED")) {
                informant = routes[step].link();
            }
        }
        if (informant != null) {
            cluster.refreshFrom(informant);
        }
    }

    /** Other nodes' replies are unread, and would be taken for those of later commands. */
    private UnavailableException abandon(UnavailableException failure) {
        cluster.close();
        return failure;
    }

    /** Spaces out and bounds the tries while the nodes disagree about a slot. */
    public static final class Patience {
        private static final int TRIES_WITHOUT_PAUSE = 2;
        private static final long LONGEST_PAUSE_MS = 50;

        private final long deadlineNanos;
        private int tries;

        public Patience(int timeoutMs) {
            deadlineNanos = System.nanoTime() + MILLISECONDS.toNanos(timeoutMs);
        }

        public void pauseAfter(@Nullable Object reply) {
            if (++tries <= TRIES_WITHOUT_PAUSE) {
                return;
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new UnavailableException("A slot of the Redis cluster does not settle"
                        + (reply instanceof ErrorReply error ? " (" + error.text() + ")" : "")
                        + ". Finish its move, for example with redis-cli --cluster fix.");
            }
            try {
                Thread.sleep(Math.min(tries, LONGEST_PAUSE_MS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UnavailableException("Interrupted while a slot of the Redis cluster was being moved.", e);
            }
        }
    }
}
