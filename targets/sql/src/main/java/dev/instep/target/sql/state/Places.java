package dev.instep.target.sql.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Fields;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of {@code instep_bookkeeping}: a digest of the pipeline's name, then the space's id, the entry's key and its
 * member, each behind its length. So the rows of a space, and those of a key, are one range. A part that is too long for
 * an index is replaced by its digest, and kept whole in {@code long_parts}.
 */
final class Places {
    private static final int PIPELINE_BYTES = 8;
    private static final int MAX_PLAIN_BYTES = 250;
    private static final int DIGESTED = 251;
    private static final int DIGEST_BYTES = 32;

    private Places() {}

    static byte[] ofPipeline(String name) {
        return Arrays.copyOf(digest(name.getBytes(UTF_8)), PIPELINE_BYTES);
    }

    /** The place of a part within another. */
    static byte[] within(byte[] prefix, byte[] part) {
        boolean plain = part.length <= MAX_PLAIN_BYTES;
        byte[] kept = plain ? part : digest(part);
        byte[] place = Arrays.copyOf(prefix, prefix.length + 1 + kept.length);
        place[prefix.length] = (byte) (plain ? part.length : DIGESTED);
        System.arraycopy(kept, 0, place, prefix.length + 1, kept.length);
        return place;
    }

    /** The place of a key in the space with this place, for maps. */
    static Entry ofKey(byte[] space, byte[] key) {
        return key(within(space, key));
    }

    static Entry of(byte[] space, Entry entry) {
        return key(within(within(space, entry.key()), entry.member()));
    }

    /** What sorts after all the places within this one, and before any later one. */
    static byte[] endOf(byte[] prefix) {
        byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
        end[prefix.length] = (byte) (DIGESTED + 1);
        return end;
    }

    /** Where the part that starts at this offset ends. */
    static int partEnd(byte[] place, int start) {
        int length = place[start] & 0xFF;
        return start + 1 + (length == DIGESTED ? DIGEST_BYTES : length);
    }

    static byte @Nullable [] longParts(Entry entry) {
        return entry.key().length > MAX_PLAIN_BYTES || entry.member().length > MAX_PLAIN_BYTES
                ? Fields.pack(List.of(entry.key(), entry.member()))
                : null;
    }

    /** The entry of a row of a space whose own place has this length. */
    static Entry entry(byte[] place, int spaceLength, byte @Nullable [] longParts, byte @Nullable [] value) {
        if (longParts != null) {
            List<byte[]> parts = Fields.unpack(longParts);
            return new Entry(parts.get(0), parts.get(1), value);
        }
        int keyEnd = partEnd(place, spaceLength);
        return new Entry(
                Arrays.copyOfRange(place, spaceLength + 1, keyEnd),
                keyEnd == place.length ? Entry.EMPTY : Arrays.copyOfRange(place, keyEnd + 1, place.length),
                value);
    }

    /** For maps. */
    static Entry key(byte[] place) {
        return new Entry(place, Entry.EMPTY, null);
    }

    private static byte[] digest(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
