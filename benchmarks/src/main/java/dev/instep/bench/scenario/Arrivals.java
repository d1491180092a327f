package dev.instep.bench.scenario;

import dev.instep.kit.KitException;
import dev.instep.kit.RedisServer;
import dev.instep.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** Times keys' arrival in Redis by its keyspace notifications, which need no polling. Thread-safe. */
final class Arrivals implements AutoCloseable {
    private final RedisServer redis;
    private final Map<String, Double> expectedSince = new ConcurrentHashMap<>();
    private final Queue<Double> lagsMillis = new ConcurrentLinkedQueue<>();
    private final Thread listener;
    private final JedisPubSub subscription = new JedisPubSub() {
        @Override
        public void onMessage(String channel, String key) {
            expectedSince.computeIfPresent(key, (arrived, since) -> {
                lagsMillis.add((Usage.now() - since) * 1000);
                return null;
            });
        }
    };

    Arrivals(RedisServer redis) {
        this.redis = redis;
        notifyOf("E$");
        listener = new Thread(this::listen, "arrivals");
        listener.setDaemon(true);
        listener.start();
        Wait.until("the subscription", subscription::isSubscribed);
    }

    void expect(String key) {
        expectedSince.put(key, Usage.now());
    }

    boolean isAwaited(String key) {
        return expectedSince.containsKey(key);
    }

    /** The lags so far, in milliseconds. A row that was deleted before the consumer wrote it has none. */
    List<Double> drain() {
        List<Double> lags = new ArrayList<>(lagsMillis);
        lagsMillis.clear();
        expectedSince.clear();
        return lags;
    }

    @Override
    public void close() {
        subscription.unsubscribe();
        KitException.perform("end the subscription", listener::join);
        notifyOf("");
    }

    private void listen() {
        try (Jedis client = redis.client()) {
            client.subscribe(subscription, "__keyevent@0__:set");
        }
    }

    private void notifyOf(String events) {
        redis.call(client -> client.configSet("notify-keyspace-events", events));
    }
}
