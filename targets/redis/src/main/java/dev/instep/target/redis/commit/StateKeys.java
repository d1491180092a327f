package dev.instep.target.redis.commit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.instep.spi.target.StoredState;
import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Replies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the state, the manifests and Redis's clock. Nothing here uses a transaction, which a full Redis refuses and
 * which would end a writer's watch. One of these keys with another type counts as lost.
 */
public final class StateKeys {
    /** Starts the names of the target's own fields in the state, beside the engine's. */
    static final String OWN = "@";

    static final String WRITER = OWN + "writer";
    static final String STAMP = OWN + "stamp";
    static final String HEAD = OWN + "sequence";

    private static final long CLOCK_TRUSTED_MS = 5000;

    private final Topology topology;
    private final Keys keys;
    private long clockMs;
    private long clockAskedNanos;

    public StateKeys(Topology topology, Keys keys) {
        this.topology = topology;
        this.keys = keys;
    }

    public long clockMs() {
        long asked = System.nanoTime();
        clockMs = millis(topology.run(time(new Commands())).get(0));
        clockAskedNanos = asked;
        return clockMs;
    }

    /** Redis's time, carried forward from a recent reading, so that a commit needs no round trip for it. */
    long estimatedClockMs() {
        return clockMs == 0 ? clockMs() : clockMs + clockAgeMs();
    }

    public void refreshClock() {
        if (clockMs == 0 || clockAgeMs() > CLOCK_TRUSTED_MS) {
            clockMs();
        }
    }

    private long clockAgeMs() {
        return NANOSECONDS.toMillis(System.nanoTime() - clockAskedNanos);
    }

    public StoredState read() {
        Commands commands = time(new Commands()
                .on(keys.manifest(), "GET")
                .on(keys.state(), "HGETALL")
                .on(keys.manifest(), "GET"));
        while (true) {
            List<@Nullable Object> replies = topology.run(commands);
            String manifest = manifest(replies.get(0));
            // The same manifest before and after belongs with the fields in between.
            if (Objects.equals(manifest, manifest(replies.get(2)))) {
                Object fields = replies.get(1);
                return stored(
                        ErrorReply.isWrongType(fields) ? Map.of() : Replies.map(fields),
                        orSpare(manifest, keys),
                        millis(replies.get(3)));
            }
        }
    }

    public Map<String, String> otherManifests() {
        Object listed = topology.call(keys.pipelines(), "SMEMBERS");
        Map<String, String> manifests = new TreeMap<>();
        for (Object each : ErrorReply.isWrongType(listed) ? List.of() : Replies.list(listed)) {
            String name = Replies.text(each);
            Keys other = new Keys(name);
            String manifest = name.equals(keys.pipeline()) ? null : orSpare(manifestOf(other), other);
            if (manifest != null) {
                manifests.put(name, manifest);
            }
        }
        return manifests;
    }

    /** Lists the pipeline, so that others find its manifest. */
    public void register() {
        Object reply = topology.call(keys.pipelines(), "SADD", keys.pipeline());
        if (ErrorReply.isWrongType(reply)) {
            Replies.check(topology.call(keys.pipelines(), "UNLINK"));
            reply = topology.call(keys.pipelines(), "SADD", keys.pipeline());
        }
        Replies.check(reply);
    }

    public void unregister() {
        Replies.check(topology.call(keys.pipelines(), "SREM", keys.pipeline()));
    }

    @Nullable
    String manifestOf(Keys pipeline) {
        return manifest(topology.call(pipeline.manifest(), "GET"));
    }

    @Nullable
    String orSpare(@Nullable String manifest, Keys pipeline) {
        return manifest == null && topology.sharded()
                ? manifest(topology.call(pipeline.spareManifest(), "GET"))
                : manifest;
    }

    static StoredState stored(Map<String, String> hash, @Nullable String manifest, long nowMs) {
        String stamp = hash.get(STAMP);
        // A lease whose stamp cannot be read has run out.
        long stampMs = stamp != null && stamp.matches("[0-9]{1,18}") ? Long.parseLong(stamp) : 0;
        Map<String, String> fields = new HashMap<>(hash);
        fields.keySet().removeIf(name -> name.startsWith(OWN));
        return new StoredState(hash.get(WRITER), nowMs - stampMs, fields, manifest);
    }

    private Commands time(Commands commands) {
        // The clock of the node that has the state's slot.
        return commands.step(Commands.bytes(keys.pipeline())).add("TIME");
    }

    private static @Nullable String manifest(@Nullable Object reply) {
        return ErrorReply.isWrongType(reply) ? null : Replies.textOrNull(reply);
    }

    private static long millis(@Nullable Object time) {
        List<?> parts = Replies.list(time);
        return Long.parseLong(Replies.text(parts.get(0))) * 1000 + Long.parseLong(Replies.text(parts.get(1))) / 1000;
    }
}
