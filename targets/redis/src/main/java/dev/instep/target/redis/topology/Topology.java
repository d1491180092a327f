package dev.instep.target.redis.topology;

import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.Link;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers that hold the keys. */
public interface Topology extends AutoCloseable {
    /** Whether keys are spread over slots, so that a command can name only one. */
    boolean sharded();

    /** Runs each step where its key is, pipelined, and gives each one's reply as {@link Link#readStep} does. */
    List<@Nullable Object> run(Commands commands);

    /** A connection to each server that may hold keys. */
    List<Link> primaries();

    /** A text that is the same at two moments only if no key has moved to another server in between. */
    String placement();

    /** Runs one command whose first argument is its key. */
    default @Nullable Object call(byte[] key, String name, Object... rest) {
        return run(new Commands().on(key, name, rest)).get(0);
    }

    @Override
    void close();
}
