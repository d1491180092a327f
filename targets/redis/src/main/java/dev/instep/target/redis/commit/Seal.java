package dev.instep.target.redis.commit;

import dev.instep.target.redis.entries.Keys;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state as a reader sees it, with what tells whether the keys still match it.
 *
 * @param head names the claim of the lease and counts its commits; null if nobody holds it
 * @param inDoubt in a cluster, the writer knows of damage that the engine's fields do not show yet
 * @param markerTags in a cluster, the shards' markers
 * @param marked the value that those markers have
 */
public record Seal(
        Map<String, String> fields,
        @Nullable String head,
        boolean inDoubt,
        @Nullable String markerTags,
        @Nullable String marked) {
    private static final List<String> OWN =
            List.of(StateKeys.HEAD, ClusterWriter.IN_DOUBT, ShardMarkers.TAGS, ShardMarkers.VALUE);

    /** Adds the step whose reply {@link #of} reads. */
    public static Commands ask(Commands commands, Keys keys, List<String> fields) {
        List<String> names = new ArrayList<>(OWN);
        names.addAll(fields);
        return commands.on(keys.state(), "HMGET", names.toArray());
    }

    public static Seal of(@Nullable Object reply, List<String> names) {
        if (ErrorReply.isWrongType(reply)) {
            return new Seal(Map.of(), null, false, null, null);
        }
        List<?> items = Replies.list(reply);
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            Object value = items.get(OWN.size() + i);
            if (value != null) {
                fields.put(names.get(i), Replies.text(value));
            }
        }
        return new Seal(
                fields,
                Replies.textOrNull(items.get(0)),
                "1".equals(Replies.textOrNull(items.get(1))),
                Replies.textOrNull(items.get(2)),
                Replies.textOrNull(items.get(3)));
    }

    /** Adds the step whose reply {@link #isUnbroken} judges. */
    public static void askHead(Commands commands, Keys keys) {
        commands.on(keys.state(), "HGET", StateKeys.HEAD);
    }

    /** Whether no commit, takeover or flush has come since. Without a lease there is no head to tell. */
    public boolean isUnbroken(@Nullable Object headReply) {
        return head != null && !ErrorReply.isWrongType(headReply) && head.equals(Replies.textOrNull(headReply));
    }

    /** Whether only commits of one claim lie between the two. After a flush, a writer claims anew. */
    public boolean leadsTo(Seal later) {
        return claim().equals(later.claim());
    }

    public List<byte[]> markers(Keys keys) {
        return markerTags == null
                ? List.of()
                : Stream.of(markerTags.split(",", -1)).map(keys::marker).toList();
    }

    private String claim() {
        return head == null ? "" : head.substring(0, head.indexOf(':') + 1);
    }
}
