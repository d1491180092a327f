package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.server.ClusterTime;
import dev.instep.spi.source.Position;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The point after every commit up to a cluster time. That is the time of a resume token, but unlike the token it holds
 * for any set of streams, so a change of views or privileges loses nothing.
 *
 * @param log the replica set's name
 * @param witness the latest event before the point
 */
public record OplogPosition(String log, long time, @Nullable Witness witness) implements Position {
    private static final Pattern TEXT =
            Pattern.compile("(.*?)@(\\d+)\\.(\\d+)(?: after (.+)@(\\d+)\\.(\\d+))?", Pattern.DOTALL);

    /** An event that was applied. A server that lacks it has another history, though its oplog may span the time. */
    public record Witness(String collection, long time) {}

    public static OplogPosition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a position in an oplog: " + text);
        }
        return new OplogPosition(
                parts.group(1),
                ClusterTime.parse(parts.group(2), parts.group(3)),
                parts.group(4) == null
                        ? null
                        : new Witness(parts.group(4), ClusterTime.parse(parts.group(5), parts.group(6))));
    }

    @Override
    public boolean covers(Position other) {
        return other instanceof OplogPosition that && time >= that.time && log.equals(that.log);
    }

    @Override
    public String text() {
        return log + "@" + ClusterTime.text(time)
                + (witness == null ? "" : " after " + witness.collection + "@" + ClusterTime.text(witness.time));
    }

    @Override
    public String toString() {
        return text();
    }
}
