package dev.instep.target.redis;

import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Reading;
import dev.instep.spi.target.TargetReader;
import dev.instep.target.redis.commit.Seal;
import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.entries.Lookups;
import dev.instep.target.redis.topology.Cluster;
import dev.instep.target.redis.topology.Exchange;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads keys between two readings of the state. It uses no transaction, which a full Redis would refuse.
 *
 * <p>On one primary that is one round trip. Every commit changes the state's head, so an unchanged head proves that
 * the whole reading is of one moment. In a cluster the state is read first and last, and each shard's marker behind its
 * keys, so that a shard that was flushed or went back shows.
 */
final class RedisReader implements TargetReader {
    private static final int TRIES = 4;

    /** Room for the largest value that a view holds. */
    private static final long MAX_READING_BYTES = RowBuilder.MAX_VALUE_BYTES + (16L << 20);

    private final Topology topology;
    private final Keys keys;
    private final EvictionRisk evictions;
    private final Commands commands = new Commands();
    private final Map<Link, Integer> servers = new HashMap<>();

    RedisReader(Topology topology, Keys keys) {
        this.topology = topology;
        this.keys = keys;
        this.evictions = new EvictionRisk(topology, keys);
    }

    @Override
    public Reading read(List<String> fields, List<Lookup> lookups) {
        String evicted = evictions.doubt();
        if (evicted != null) {
            return new Reading(Map.of(), Map.of(), evicted, List.of());
        }
        for (int tries = 1; ; tries++) {
            topology.primaries().forEach(link -> link.limitReplies(MAX_READING_BYTES));
            Reading reading = topology instanceof Cluster cluster
                    ? fromCluster(cluster, fields, lookups)
                    : fromPrimary(fields, lookups);
            // A commit in flight can look like damage for a moment.
            if (reading.doubt() == null || tries == TRIES) {
                return reading;
            }
        }
    }

    private Reading fromPrimary(List<String> fields, List<Lookup> lookups) {
        int server = serverOf(topology.primaries().get(0));
        Seal.ask(commands.clear(), keys, fields);
        lookups.forEach(lookup -> Lookups.ask(commands, lookup));
        Seal.askHead(commands, keys);
        List<@Nullable Object> replies = topology.run(commands);
        Seal before = Seal.of(replies.get(0), fields);
        List<Found> found = new ArrayList<>(lookups.size());
        for (int i = 0; i < lookups.size(); i++) {
            found.add(Lookups.found(lookups.get(i), replies.get(i + 1), server));
        }
        Seal after = before.isUnbroken(replies.get(lookups.size() + 1)) ? before : seal(fields);
        return new Reading(before.fields(), after.fields(), doubt(before, after, List.of()), found);
    }

    private Reading fromCluster(Cluster cluster, List<String> fields, List<Lookup> lookups) {
        Seal before = seal(fields);
        commands.clear();
        lookups.forEach(lookup -> Lookups.ask(commands, lookup));
        before.markers(keys).forEach(marker -> commands.on(marker, "GET"));
        Exchange exchange = cluster.start(commands);
        List<@Nullable Object> replies = exchange.finish();
        List<Found> found = new ArrayList<>(lookups.size());
        for (int i = 0; i < lookups.size(); i++) {
            found.add(Lookups.found(
                    lookups.get(i), replies.get(i), serverOf(exchange.route(i).link())));
        }
        List<@Nullable Object> markers = replies.subList(lookups.size(), replies.size());
        Seal after = seal(fields);
        return new Reading(before.fields(), after.fields(), doubt(before, after, markers), found);
    }

    private Seal seal(List<String> fields) {
        return Seal.of(topology.run(Seal.ask(commands.clear(), keys, fields)).get(0), fields);
    }

    private static @Nullable String doubt(Seal before, Seal after, List<@Nullable Object> markers) {
        if (!before.leadsTo(after)) {
            return "the pipeline's state in Redis is changing hands";
        }
        boolean matched = !before.inDoubt() && !after.inDoubt();
        for (Object reply : markers) {
            String marker = ErrorReply.isWrongType(reply) ? null : Replies.textOrNull(reply);
            matched &= marker != null && (marker.equals(before.marked()) || marker.equals(after.marked()));
        }
        return matched ? null : "a shard of the Redis cluster may have lost data";
    }

    /** Each server process orders a set in its own way, so a scan's cursor means nothing to another. */
    private int serverOf(Link link) {
        return servers.computeIfAbsent(
                link,
                node -> Objects.hashCode(
                        Replies.info(node.call("INFO", "server")).get("run_id")));
    }

    @Override
    public void close() {
        topology.close();
    }
}
