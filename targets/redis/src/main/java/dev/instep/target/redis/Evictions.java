package dev.instep.target.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.instep.spi.RefusedException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.StoredState;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Notices evictions that may have hit a view. The policy can change at any time, so the check at the start is not
 * enough.
 *
 * <p>The state holds Redis's count of evicted keys. It is carried forward only over evictions that are known to have
 * taken expiring keys alone, or whose damage the engine has been told of.
 */
final class Evictions {
    static final String FIELD = "evicted";
    private static final long LOOK_EVERY_NANOS = SECONDS.toNanos(1);

    private final Topology topology;
    private long stored;
    private long seen;
    private long lookedAtNanos;
    private boolean watched;
    private boolean damaged;

    Evictions(Topology topology) {
        this.topology = topology;
    }

    /** The count that the state's field stands for; -1 if it is damaged. */
    static long count(@Nullable String field) {
        if (field == null) {
            return 0;
        }
        return field.matches("[0-9]{1,18}") ? Long.parseLong(field) : -1;
    }

    void claimed(StoredState state) {
        stored = count(state.fields().get(FIELD));
        seen = stored;
        watched = false;
        damaged = false;
        look();
        // Without a manifest there are no views to damage.
        damaged &= state.manifest() != null;
    }

    /** Refuses to go on while Redis may evict any key. */
    void lookIfDue() {
        if (System.nanoTime() - lookedAtNanos > LOOK_EVERY_NANOS) {
            look();
        }
    }

    /** The commit, with the count if that is to be carried forward. */
    Commit accountFor(Commit commit) {
        if (damaged || seen == stored) {
            return commit;
        }
        stored = seen;
        Map<String, String> fields = new HashMap<>(commit.state());
        fields.put(FIELD, Long.toString(stored));
        return new Commit(commit.writes(), fields, commit.manifest());
    }

    /** A commit's damage, with that of evictions. The engine stores it in the commit that carries the new count. */
    List<Damage> addTo(List<Damage> others) {
        if (!damaged) {
            return others;
        }
        damaged = false;
        List<Damage> all = new ArrayList<>(others);
        all.add(new Damage(space -> true, "Redis may have evicted keys of the views."));
        return all;
    }

    private void look() {
        long count = 0;
        boolean onlyExpiring = watched;
        for (Link primary : topology.primaries()) {
            Map<String, String> info = Replies.info(primary.call("INFO", "memory", "stats"));
            RefusedException.throwIfFatal(ServerCheck.evictionProblems(primary.host(), info));
            count += ServerCheck.number(info, "evicted_keys");
            onlyExpiring &= info.getOrDefault("maxmemory_policy", "").startsWith("volatile-");
        }
        damaged |= count != seen && !onlyExpiring;
        seen = count;
        watched = true;
        lookedAtNanos = System.nanoTime();
    }
}
