package dev.instep.source.mongodb.server;

import org.bson.BsonTimestamp;

/**
 * MongoDB's clock, which orders every commit of a deployment, as a plain {@code long}. The server's value is unsigned;
 * with its top bit flipped it compares as Java compares, beyond 2038 too.
 */
public final class ClusterTime {
    public static final long EARLIEST = Long.MIN_VALUE;

    private ClusterTime() {}

    public static long of(long unsigned) {
        return unsigned ^ Long.MIN_VALUE;
    }

    public static long of(BsonTimestamp timestamp) {
        return of(timestamp.getValue());
    }

    /** A resume token's hex digits start with a type byte and the time. */
    public static long ofToken(String hex) {
        return of(Long.parseUnsignedLong(hex, 2, 18, 16));
    }

    public static BsonTimestamp timestamp(long time) {
        return new BsonTimestamp(of(time));
    }

    public static long minusSeconds(long time, int seconds) {
        return time - ((long) seconds << Integer.SIZE);
    }

    /** {@code seconds.counter}. */
    public static String text(long time) {
        return (of(time) >>> Integer.SIZE) + "." + Integer.toUnsignedString((int) time);
    }

    public static long parse(String seconds, String counter) {
        return of(new BsonTimestamp(Integer.parseUnsignedInt(seconds), Integer.parseUnsignedInt(counter)));
    }
}
