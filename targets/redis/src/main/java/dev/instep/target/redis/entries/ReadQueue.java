package dev.instep.target.redis.entries;

import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers reads until one's result is wanted, and then runs them all in one round trip. */
final class ReadQueue {
    private final Topology topology;
    private Commands commands = new Commands();
    private List<Consumer<@Nullable Object>> handlers = new ArrayList<>();
    private Trip trip = new Trip();

    /** What the reads that travel together share: if one fails, none has a result. */
    private static final class Trip {
        boolean done;

        @Nullable
        RuntimeException failure;
    }

    ReadQueue(Topology topology) {
        this.topology = topology;
    }

    /** Starts a step, to which the caller adds one command. Its handler may ask for more. */
    Commands ask(byte[] key, Consumer<@Nullable Object> handler) {
        handlers.add(handler);
        return commands.step(key);
    }

    /** Gives the result once the handlers that were added so far have filled it in. */
    <T> Supplier<T> whenAnswered(T result) {
        Trip mine = trip;
        return () -> {
            if (!mine.done) {
                run();
            }
            if (mine.failure != null) {
                throw mine.failure;
            }
            return result;
        };
    }

    void run() {
        try {
            while (!handlers.isEmpty()) {
                Commands asked = commands;
                List<Consumer<@Nullable Object>> waiting = handlers;
                startOver();
                List<@Nullable Object> replies = topology.run(asked);
                for (int step = 0; step < replies.size(); step++) {
                    waiting.get(step).accept(replies.get(step));
                }
            }
        } catch (RuntimeException e) {
            trip.failure = e;
            startOver();
            throw e;
        } finally {
            trip.done = true;
            trip = new Trip();
        }
    }

    private void startOver() {
        commands = new Commands();
        handlers = new ArrayList<>();
    }
}
