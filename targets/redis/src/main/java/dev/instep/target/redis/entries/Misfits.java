package dev.instep.target.redis.entries;

import dev.instep.target.redis.wire.ErrorReply;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The latest keys that were met with another type than their shape's. Remembering them lets a put delete just those
 * first, without asking for the type of every key. A forgotten one costs one more failed put.
 */
public final class Misfits {
    private static final int MOST_KEYS = 50_000;
    private static final int MOST_BYTES = 8 << 20;

    private final Map<ByteBuffer, MetBy> known = new LinkedHashMap<>();
    private long bytes;

    enum MetBy {
        READ,
        PUT
    }

    /** Notes what a read shows about its key, and tells whether that has another type. */
    boolean shownBy(byte[] key, @Nullable Object reply) {
        if (ErrorReply.isWrongType(reply)) {
            remember(key, MetBy.READ);
            return true;
        }
        forget(key);
        return false;
    }

    void remember(byte[] key, MetBy how) {
        if (known.putIfAbsent(ByteBuffer.wrap(key), how) == null) {
            bytes += key.length;
        }
        while (known.size() > MOST_KEYS || bytes > MOST_BYTES) {
            forget(known.keySet().iterator().next().array());
        }
    }

    /** Forgets a key, and tells how it had been met, if at all. */
    @Nullable
    MetBy forget(byte[] key) {
        MetBy how = known.isEmpty() ? null : known.remove(ByteBuffer.wrap(key));
        if (how != null) {
            bytes -= key.length;
        }
        return how;
    }

    /** For a new lease: another writer may have mended the keys since they were met. */
    public void clear() {
        known.clear();
        bytes = 0;
    }
}
