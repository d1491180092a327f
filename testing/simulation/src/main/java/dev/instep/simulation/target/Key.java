package dev.instep.simulation.target;

import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What a key of the store holds. Never changed, so a backup can share it.
 *
 * @param type null for one that no view has
 * @param members values by member; a key without members has its one value under the empty name
 */
public record Key(Shape type, NavigableMap<String, byte[]> members) {
    public static final Key OF_ANOTHER_TYPE = of(null, "", Entry.EMPTY);

    public static Key of(Shape type, String member, byte[] value) {
        return new Key(type, new TreeMap<>(Map.of(member, value)));
    }

    /** With one member put or removed; null if that leaves none. */
    public Key with(String member, byte[] value) {
        NavigableMap<String, byte[]> changed = new TreeMap<>(members);
        changed.compute(member, (unused, old) -> value);
        return changed.isEmpty() ? null : new Key(type, changed);
    }
}
