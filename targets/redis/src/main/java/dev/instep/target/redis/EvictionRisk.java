package dev.instep.target.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.Replies;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For a reader: whether keys of the views may have been evicted without the state saying so. See {@link Evictions}. */
final class EvictionRisk {
    private static final long LOOK_EVERY_NANOS = SECONDS.toNanos(1);

    private final Topology topology;
    private final Keys keys;
    private long lookedAtNanos = System.nanoTime() - LOOK_EVERY_NANOS;
    private boolean evictsAnyKey;
    /** The count of evictions that the state must have caught up with. */
    private long unsafeCount;

    EvictionRisk(Topology topology, Keys keys) {
        this.topology = topology;
        this.keys = keys;
    }

    @Nullable
    String doubt() {
        if (System.nanoTime() - lookedAtNanos >= LOOK_EVERY_NANOS) {
            look();
            lookedAtNanos = System.nanoTime();
        }
        return evictsAnyKey || unsafeCount > 0 ? "Redis may have evicted keys of the views" : null;
    }

    private void look() {
        boolean any = false;
        long count = 0;
        for (Link primary : topology.primaries()) {
            Map<String, String> info = Replies.info(primary.call("INFO", "memory", "stats"));
            any |= !ServerCheck.evictionProblems(primary.host(), info).isEmpty();
            count += ServerCheck.number(info, "evicted_keys");
        }
        unsafeCount = any || evictsAnyKey ? count : Math.min(unsafeCount, count);
        evictsAnyKey = any;
        if (!any && unsafeCount > 0) {
            Object reply = topology.call(keys.state(), "HGET", Evictions.FIELD);
            String stored = ErrorReply.isWrongType(reply) ? null : Replies.textOrNull(reply);
            unsafeCount = Evictions.count(stored) >= unsafeCount ? 0 : unsafeCount;
        }
    }
}
