package dev.instep.source.postgres.position;

import java.util.Arrays;
import java.util.stream.Stream;

/** Which transactions had ended at one moment, as {@code pg_current_snapshot()} tells. */
public final class Snapshot {
    private final long firstUnfinished;
    private final int[] running;

    /** Reads {@code xmin:xmax:xid,xid}. */
    Snapshot(String text) {
        String[] parts = text.split(":", -1);
        firstUnfinished = Long.parseLong(parts[1]);
        running = Stream.of(parts[2].split(",", -1))
                .filter(xid -> !xid.isEmpty())
                .mapToInt(xid -> (int) Long.parseLong(xid))
                .sorted()
                .toArray();
    }

    /** A count that rises whenever a writing transaction ends, and at no other time. */
    public long finished() {
        return firstUnfinished - running.length;
    }

    /** The log's ids are the low half of a snapshot's, and wrap around. */
    public boolean isUnfinished(int xid) {
        return xid - (int) firstUnfinished >= 0 || Arrays.binarySearch(running, xid) >= 0;
    }
}
