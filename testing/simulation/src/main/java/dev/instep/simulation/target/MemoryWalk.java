package dev.instep.simulation.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.simulation.chance.Dice;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Page;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** Keeps no more of a walk's promise than it must: any order, repeats, empty pages, and no keys that came later. */
final class MemoryWalk implements Walk {
    /** A key to visit, with its whole name and as an entry of its space. */
    private record Stop(Space space, String name, Entry place) {}

    private final NavigableMap<String, Key> keys;
    private final Keyspace keyspace;
    private final Runnable call;
    private final Dice dice;
    private final Deque<Stop> stops;
    private String lastMember;

    MemoryWalk(List<Space> spaces, NavigableMap<String, Key> keys, Keyspace keyspace, Runnable call, Dice dice) {
        this.keys = keys;
        this.keyspace = keyspace;
        this.call = call;
        this.dice = dice;
        List<Stop> all = new ArrayList<>();
        for (Space space : spaces) {
            String prefix = keyspace.prefix(space);
            String shared =
                    space.visible() ? Keyspace.text(space.ownership().prefix().getBytes(UTF_8)) : prefix;
            for (String name : Server.under(shared, keys).keySet()) {
                byte[] key = name.substring(prefix.length()).getBytes(ISO_8859_1);
                if (!space.visible() || space.ownership().owns(key)) {
                    all.addAll(Collections.nCopies(
                            dice.chance(0.05) ? 2 : 1, new Stop(space, name, new Entry(key, Entry.EMPTY, null))));
                }
            }
        }
        stops = new ArrayDeque<>(dice.shuffled(all));
    }

    @Override
    public Page next(int limit) {
        call.run();
        Map<Space, List<Entry>> found = new LinkedHashMap<>();
        for (int left = dice.below(2 * limit + 1); left > 0 && !stops.isEmpty(); left--) {
            Stop stop = stops.peek();
            Entry entry = nextAt(stop);
            if (entry != null) {
                found.computeIfAbsent(stop.space, unused -> new ArrayList<>()).add(entry);
            }
            if (lastMember == null) {
                stops.remove();
            }
        }
        return new Page(found, stops.isEmpty());
    }

    private Entry nextAt(Stop stop) {
        Key key = keys.get(stop.name);
        String after = lastMember;
        lastMember = null;
        if (key == null) {
            return null;
        }
        if (!stop.space.shape().hasMembers()) {
            return stop.place;
        }
        if (keyspace.read(stop.space, stop.place.key()) == null) {
            return stop.place.with(Entry.OTHER_TYPE);
        }
        lastMember = after == null ? key.members().firstKey() : key.members().higherKey(after);
        return lastMember == null ? null : new Entry(stop.place.key(), lastMember.getBytes(ISO_8859_1), null);
    }
}
