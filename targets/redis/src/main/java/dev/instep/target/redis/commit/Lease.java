package dev.instep.target.redis.commit;

import static dev.instep.target.redis.wire.Commands.bytes;

import dev.instep.spi.target.Commit;
import dev.instep.spi.target.StoredState;
import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Replies;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One claim of the lease, and the commands that carry it on.
 *
 * <p>The state's head names the claim and counts its commits, so no two states ever have the same. A head other than
 * the one last written therefore shows a takeover, a flush and a return to older data alike.
 */
final class Lease {
    static final String CHANGED = "The pipeline's state in Redis was changed, deleted or taken over.";
    static final String NOT_HELD = "This writer does not hold the lease.";

    private static final byte[] HEAD = bytes(StateKeys.HEAD);
    private static final byte[] STAMP = bytes(StateKeys.STAMP);
    private static final byte[] HSET = bytes("HSET");

    private final Keys keys;
    private final StateKeys state;
    private String token = "";
    private long sequence;
    private @Nullable String manifest;
    private @Nullable String nextManifest;

    /**
     * What a claim found.
     *
     * @param before all the state's fields just before it, the target's own included
     */
    record Claim(Map<String, String> before, StoredState state) {}

    Lease(Keys keys, StateKeys state) {
        this.keys = keys;
        this.state = state;
    }

    static String newToken() {
        return Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    Claim claim(Topology topology, String writer, String newToken) {
        token = newToken;
        sequence = 0;
        long nowMs = state.clockMs();
        Commands take = new Commands()
                .on(keys.state(), "HGETALL")
                .add("HSET", keys.state(), StateKeys.WRITER, writer, STAMP, nowMs, HEAD, head(0));
        Object reply = topology.run(take).get(0);
        if (ErrorReply.isWrongType(reply)) {
            Replies.check(topology.call(keys.state(), "UNLINK"));
            reply = topology.run(take).get(0);
        }
        Map<String, String> before = Replies.map(Replies.list(reply).get(0));
        // Only the lease's holder writes the manifest, so it is still that of the moment of the claim.
        manifest = state.manifestOf(keys);
        return new Claim(before, StateKeys.stored(before, state.orSpare(manifest, keys), nowMs));
    }

    /** Adds two steps, whose replies {@link #breach} judges. */
    Commands probe(Commands commands) {
        return commands.on(keys.state(), "HGET", HEAD).on(keys.manifest(), "EXISTS");
    }

    /** Why the lease is lost, or null if it is held. */
    @Nullable
    String breach(@Nullable Object head, @Nullable Object manifestExists) {
        byte[] found = ErrorReply.isWrongType(head) ? null : Replies.bytesOrNull(head);
        if (!Arrays.equals(found, head(sequence))) {
            return CHANGED;
        }
        return manifest != null && Replies.number(manifestExists) == 0
                ? "The pipeline's manifest in Redis is gone."
                : null;
    }

    /** Adds the step that ends a commit. Once it has run, {@link #renewed} is due. */
    Commands renew(Commands commands, Commit commit, Map<String, String> ownFields) {
        long nowMs = state.estimatedClockMs();
        commands.step(keys.state());
        nextManifest = commit.manifest() == null ? manifest : commit.manifest();
        // Only if it differs: a cluster refuses a transaction on two keys while their slot is split.
        if (nextManifest != null && !nextManifest.equals(manifest)) {
            commands.add("SET", keys.manifest(), nextManifest);
        }
        commands.command(HSET, 5 + 2 * (commit.state().size() + ownFields.size()))
                .argument(keys.state())
                .argument(HEAD)
                .argument(head(sequence + 1))
                .argument(STAMP)
                .argument(bytes(Long.toString(nowMs)));
        commit.state().forEach((name, value) -> {
            if (name.startsWith(StateKeys.OWN)) {
                throw new IllegalArgumentException("The state's field '" + name + "' has a reserved name.");
            }
            commands.argument(bytes(name)).argument(bytes(value));
        });
        ownFields.forEach((name, value) -> commands.argument(bytes(name)).argument(bytes(value)));
        return commands;
    }

    void renewed() {
        sequence++;
        manifest = nextManifest;
    }

    Commands release() {
        return new Commands().on(keys.state(), "HDEL", StateKeys.WRITER, HEAD);
    }

    Commands erase() {
        return new Commands().on(keys.state(), "UNLINK", keys.manifest());
    }

    private byte[] head(long number) {
        return bytes(token + ":" + number);
    }
}
