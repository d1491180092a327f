package dev.instep.bench.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The keys of the rows that a workload may update or delete: all but the first, which times a consumer's start. */
final class LiveRows {
    private final List<List<Object>> keys = new ArrayList<>();
    private final Random random;
    private boolean sawFirst;

    LiveRows(Random random) {
        this.random = random;
    }

    void add(List<Object> key) {
        if (sawFirst) {
            keys.add(key);
        }
        sawFirst = true;
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    /** Removes and returns distinct random keys. */
    List<List<Object>> take(int count) {
        List<List<Object>> taken = new ArrayList<>(count);
        while (taken.size() < count) {
            int last = keys.size() - 1;
            taken.add(keys.set(random.nextInt(keys.size()), keys.get(last)));
            keys.remove(last);
        }
        return taken;
    }
}
