package dev.instep.target.redis.topology;

import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One server that holds every key.
 *
 * @param onClose ends whatever watches over the link
 */
public record SinglePrimary(Link link, Runnable onClose) implements Topology {
    @Override
    public boolean sharded() {
        return false;
    }

    @Override
    public List<@Nullable Object> run(Commands commands) {
        for (int step = 0; step < commands.steps(); step++) {
            link.writeStep(commands, step);
        }
        link.flush();
        List<@Nullable Object> replies = new ArrayList<>(commands.steps());
        for (int step = 0; step < commands.steps(); step++) {
            replies.add(link.readStep(commands, step));
        }
        return replies;
    }

    @Override
    public List<Link> primaries() {
        return List.of(link);
    }

    @Override
    public String placement() {
        return "";
    }

    @Override
    public void close() {
        onClose.run();
        link.close();
    }
}
