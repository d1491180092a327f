package dev.instep.target.redis.topology;

import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.Replies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Which primary of a cluster serves which slots, as one node saw it at one moment. */
public final class SlotMap {
    private static final Set<String> HEALTHY = Set.of("master", "myself", "nofailover");

    private final NavigableMap<Integer, Range> byFirstSlot = new TreeMap<>();

    private record Range(int first, int last, Host owner, String ownerId) {}

    private SlotMap() {}

    static SlotMap read(Link node) {
        Object reply = node.call("CLUSTER", "SLOTS");
        if (ErrorReply.is(reply, "ERR")) {
            throw new RefusedException(
                    "Redis at " + node.host() + " is not a node of a cluster.", "Start the URL with redis://.");
        }
        SlotMap map = new SlotMap();
        for (Object each : Replies.list(reply)) {
            List<?> range = Replies.list(each);
            List<?> primary = Replies.list(range.get(2));
            String name = primary.get(0) == null ? "" : Replies.text(primary.get(0));
            int first = (int) Replies.number(range.get(0));
            map.byFirstSlot.put(
                    first,
                    new Range(
                            first,
                            (int) Replies.number(range.get(1)),
                            host(name, (int) Replies.number(primary.get(1)), node.host()),
                            Replies.text(primary.get(2))));
        }
        return map;
    }

    /** Reads a node's {@code name:port}, as given by another node. */
    static Host address(String text, Host teller) {
        int colon = text.lastIndexOf(':');
        return host(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)), teller);
    }

    public Host owner(int slot) {
        Map.Entry<Integer, Range> range = byFirstSlot.floorEntry(slot);
        if (range == null || range.getValue().last() < slot) {
            throw new UnavailableException(
                    "No node of the Redis cluster serves slot " + slot + ". Give every slot a live primary.");
        }
        return range.getValue().owner();
    }

    /** The highest slot of each primary that has any. */
    public Map<Host, Integer> lastSlots() {
        Map<Host, Integer> last = new HashMap<>();
        byFirstSlot.values().forEach(range -> last.put(range.owner(), range.last()));
        return last;
    }

    /** A digest of which slots lie together, whichever node of their shard is its primary. */
    public String layout() {
        Map<Host, Integer> shards = lastSlots();
        List<Integer> numbers = new ArrayList<>();
        byFirstSlot.forEach((first, range) -> numbers.addAll(List.of(first, shards.getOrDefault(range.owner(), 0))));
        return Integer.toHexString(numbers.hashCode());
    }

    /** Every live primary, in a fixed order. One without slots holds keys while its first slot is moved to it. */
    List<Host> primaries(Link node) {
        Set<Host> hosts = new HashSet<>(lastSlots().keySet());
        Set<String> ids = new HashSet<>();
        byFirstSlot.values().forEach(range -> ids.add(range.ownerId()));
        boolean byName = hosts.stream().anyMatch(host -> !host.name().matches("[0-9.]+|.*:.*"));
        Replies.text(node.call("CLUSTER", "NODES")).lines().forEach(line -> {
            // id ip:port@bus,hostname flags primary ping pong epoch link slots
            String[] words = line.split(" ", -1);
            List<String> flags = Arrays.asList(words[2].split(",", -1));
            if (!ids.contains(words[0])
                    && flags.contains("master")
                    && HEALTHY.containsAll(flags)
                    && words[7].equals("connected")) {
                String[] parts = words[1].split("[@,]", -1);
                Host host = address(parts[0], node.host());
                hosts.add(byName && parts.length > 2 && !parts[2].isEmpty() ? new Host(parts[2], host.port()) : host);
            }
        });
        return hosts.stream().sorted(Comparator.comparing(Host::toString)).toList();
    }

    private static Host host(String name, int port, Host teller) {
        // A node that does not know a name means the one under which it was reached.
        return new Host(name.isEmpty() || name.equals("?") ? teller.name() : name, port);
    }
}
