package dev.instep.engine.reconcile;

import dev.instep.spi.source.Chunk;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads values of unknown size from the target, a few at a time, so that no more than a few are ever held. */
final class StoredValues {
    private static final int FIRST_SLICE = 8;
    private static final int GROWTH = 8;

    private StoredValues() {}

    static void forEach(Target target, Space space, List<Entry> places, BiConsumer<Entry, byte @Nullable []> action) {
        int size = space.shape().hasMembers() ? places.size() : FIRST_SLICE;
        int start = 0;
        while (start < places.size()) {
            List<Entry> slice = places.subList(start, Math.min(places.size(), start + size));
            List<byte @Nullable []> values = target.values(space, slice).get();
            long bytes = 1;
            for (int i = 0; i < slice.size(); i++) {
                byte[] value = values.get(i);
                bytes += value == null ? 0 : value.length;
                action.accept(slice.get(i), value);
            }
            start += slice.size();
            size = (int) Math.max(1, Math.min((long) size * GROWTH, (long) size * Chunk.MAX_BYTES / bytes));
        }
    }
}
