package dev.instep.acceptance.harness;

import dev.instep.kit.RedisCluster;
import dev.instep.kit.RedisSentinel;
import dev.instep.kit.RedisServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

/**
 * The Redis that a scenario writes to.
 *
 * @param url what the file names as its target
 * @param connections opens one connection to each primary of the moment
 */
public record Cache(String url, Supplier<List<Jedis>> connections) {
    private static final String BOOKKEEPING = "instep:";

    public static Cache of(RedisServer server) {
        return new Cache(server.url(), () -> List.of(server.client()));
    }

    public static Cache of(RedisSentinel sentinel) {
        return new Cache(sentinel.url(), () -> List.of(sentinel.primary().client()));
    }

    public static Cache of(RedisCluster cluster) {
        return new Cache(
                cluster.url(),
                () -> cluster.primaries().stream().map(RedisServer::client).toList());
    }

    /** The same servers, which Instep reaches in another way: through a proxy, say. */
    public Cache reachedBy(String otherUrl) {
        return new Cache(otherUrl, connections);
    }

    /**
     * Every key but Instep's bookkeeping, read with plain commands. A string is a String, a hash a Map of Strings, a
     * set a Set, a sorted set a Map of Doubles, and any other key the name of its type.
     */
    public Map<String, Object> contents() {
        Map<String, Object> contents = new TreeMap<>();
        for (Jedis connection : connections.get()) {
            try (connection) {
                read(connection, contents);
            }
        }
        return contents;
    }

    private static void read(Jedis connection, Map<String, Object> contents) {
        List<String> keys = new ArrayList<>(connection.keys("*"));
        keys.removeIf(key -> key.startsWith(BOOKKEEPING));
        Map<String, Supplier<Object>> values = new LinkedHashMap<>();
        try (Pipeline pipeline = connection.pipelined()) {
            Map<String, Response<String>> types = new HashMap<>();
            keys.forEach(key -> types.put(key, pipeline.type(key)));
            pipeline.sync();
            types.forEach((key, type) -> values.put(key, ask(pipeline, key, type.get())));
        }
        values.forEach((key, value) -> contents.put(key, value.get()));
    }

    private static Supplier<Object> ask(Pipeline pipeline, String key, String type) {
        return switch (type) {
            case "string" -> pipeline.get(key)::get;
            case "hash" -> {
                Response<Map<String, String>> fields = pipeline.hgetAll(key);
                yield () -> new TreeMap<>(fields.get());
            }
            case "set" -> {
                Response<Set<String>> members = pipeline.smembers(key);
                yield () -> new TreeSet<>(members.get());
            }
            case "zset" -> {
                var members = pipeline.zrangeWithScores(key, 0, -1);
                yield () -> {
                    Map<String, Double> scores = new TreeMap<>();
                    members.get().forEach(member -> scores.put(member.getElement(), member.getScore()));
                    return scores;
                };
            }
            default -> () -> "(" + type + ")";
        };
    }
}
