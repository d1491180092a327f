package dev.instep.target.redis.entries;

import dev.instep.spi.row.ByteSink;
import dev.instep.target.redis.topology.Topology;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** One SCAN through every primary in turn, for the keys that start with any of some prefixes, and maybe others. */
public final class KeyScan {
    static final byte[] START = {'0'};

    private final Deque<Link> primaries;
    private final byte[] pattern;
    private byte[] cursor = START;

    public KeyScan(Topology topology, List<byte[]> prefixes) {
        this.primaries = new ArrayDeque<>(prefixes.isEmpty() ? List.of() : topology.primaries());
        this.pattern = pattern(prefixes);
    }

    public boolean done() {
        return primaries.isEmpty();
    }

    /** Has Redis look at about this many keys, and gives those that match. */
    public List<byte[]> next(int count) {
        List<?> reply = Replies.list(primaries.getFirst().call("SCAN", cursor, "MATCH", pattern, "COUNT", count));
        cursor = Replies.bytes(reply.get(0));
        if (Arrays.equals(cursor, START)) {
            primaries.removeFirst();
        }
        List<byte[]> found = new ArrayList<>();
        Replies.list(reply.get(1)).forEach(key -> found.add(Replies.bytes(key)));
        return found;
    }

    /**
     * A glob has no alternatives, but it can list the bytes allowed at each position: {@code [ui][sn]*}. That keeps
     * most other keys inside Redis even when the prefixes have nothing in common.
     */
    private static byte[] pattern(List<byte[]> prefixes) {
        int shortest = prefixes.stream().mapToInt(prefix -> prefix.length).min().orElse(0);
        ByteSink pattern = new ByteSink();
        for (int position = 0; position < shortest; position++) {
            int at = position;
            int[] allowed =
                    prefixes.stream().mapToInt(prefix -> prefix[at]).distinct().toArray();
            pattern.writeUtf8(allowed.length > 1 ? "[" : "");
            for (int each : allowed) {
                if ("*?[]\\^-".indexOf(each) >= 0) {
                    pattern.write('\\');
                }
                pattern.write(each);
            }
            pattern.writeUtf8(allowed.length > 1 ? "]" : "");
        }
        pattern.write('*');
        return pattern.toBytes();
    }
}
