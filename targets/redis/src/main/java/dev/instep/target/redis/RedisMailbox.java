package dev.instep.target.redis;

import dev.instep.spi.target.Mailbox;
import dev.instep.target.redis.entries.KeyScan;
import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Replies;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Requests in one hash, and each answer in a key that expires. No transaction: it would end the writer's watch. */
final class RedisMailbox implements Mailbox {
    private static final int ANSWER_KEPT_SECONDS = 600;
    private static final int SCAN_COUNT = 2000;

    private final Topology topology;
    private final Keys keys;

    RedisMailbox(Topology topology, Keys keys) {
        this.topology = topology;
        this.keys = keys;
    }

    @Override
    public void post(String id, String request) {
        Replies.check(topology.call(keys.requests(), "HSET", id, request));
    }

    @Override
    public Map<String, String> pending() {
        return Replies.map(topology.call(keys.requests(), "HGETALL"));
    }

    @Override
    public void answer(String id, String answer) {
        // The request stays until its answer is stored, so that a failure in between loses neither.
        Replies.check(topology.call(keys.answer(id), "SET", answer, "EX", ANSWER_KEPT_SECONDS));
        Replies.check(topology.call(keys.requests(), "HDEL", id));
    }

    @Override
    public Optional<String> answerTo(String id) {
        return Optional.ofNullable(Replies.textOrNull(topology.call(keys.answer(id), "GET")));
    }

    @Override
    public void withdraw(String id) {
        Replies.check(topology.call(keys.requests(), "HDEL", id));
        Replies.check(topology.call(keys.answer(id), "UNLINK"));
    }

    void erase() {
        Replies.check(topology.call(keys.requests(), "UNLINK"));
        KeyScan answers = new KeyScan(topology, List.of(keys.answer("")));
        while (!answers.done()) {
            answers.next(SCAN_COUNT).forEach(key -> Replies.check(topology.call(key, "UNLINK")));
        }
    }
}
