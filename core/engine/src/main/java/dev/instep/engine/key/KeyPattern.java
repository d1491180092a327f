package dev.instep.engine.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.spi.row.ColumnType;
import dev.instep.spi.target.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a template can give for its columns' types.
 *
 * <p>Values hold no colon and a colon parts any two of them, so a key is a fixed number of colon-parted segments, each
 * with at most one value. Matching and overlap are then decided segment by segment.
 */
public final class KeyPattern implements Ownership {
    private final String prefix;
    private final List<Segment> segments = new ArrayList<>();

    /** Literal text, or a value between two literal texts. The texts are bytes, one to a character. */
    private record Segment(String before, @Nullable ColumnType type, String after) {
        /** The value in a range that matches; null if it does not match. */
        byte @Nullable [] value(byte[] key, int start, int end) {
            int from = start + before.length();
            int to = end - after.length();
            if (from > to || !holds(key, start, before) || !holds(key, to, after)) {
                return null;
            }
            byte[] value = KeyText.unescape(key, from, to);
            return value != null && (type == null ? from == to : KeyText.fits(type, value)) ? value : null;
        }

        private static boolean holds(byte[] key, int start, String text) {
            for (int i = 0; i < text.length(); i++) {
                if (key[start + i] != (byte) text.charAt(i)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Makes the pattern of literal texts around values of these types. */
    public KeyPattern(List<String> literals, List<ColumnType> types) {
        prefix = literals.get(0);
        Segment open = new Segment("", null, "");
        for (int i = 0; i < literals.size(); i++) {
            String[] pieces = new String(literals.get(i).getBytes(UTF_8), ISO_8859_1).split(":", -1);
            open = i == 0 ? new Segment(pieces[0], null, "") : new Segment(open.before, types.get(i - 1), pieces[0]);
            for (int piece = 1; piece < pieces.length; piece++) {
                segments.add(open);
                open = new Segment(pieces[piece], null, "");
            }
        }
        segments.add(open);
    }

    @Override
    public String prefix() {
        return prefix;
    }

    @Override
    public boolean owns(byte[] key) {
        return values(key) != null;
    }

    /** The placeholders' texts in a key; null if the key is not one of this pattern's. */
    public @Nullable List<byte[]> values(byte[] key) {
        List<byte[]> values = new ArrayList<>(2);
        int start = 0;
        for (Segment segment : segments) {
            int end = KeyText.nextColon(key, start);
            byte[] value = start > key.length ? null : segment.value(key, start, end);
            if (value == null) {
                return null;
            }
            if (segment.type != null) {
                values.add(value);
            }
            start = end + 1;
        }
        return start > key.length ? values : null;
    }

    /** Whether both could give the same key. In doubt, they could. */
    public boolean overlaps(KeyPattern other) {
        return segments.size() == other.segments.size()
                && IntStream.range(0, segments.size()).allMatch(i -> overlap(segments.get(i), other.segments.get(i)));
    }

    private static boolean overlap(Segment one, Segment other) {
        if (one.type == null || other.type == null) {
            byte[] literal = (one.type == null ? one : other).before.getBytes(ISO_8859_1);
            return (one.type == null ? other : one).value(literal, 0, literal.length) != null;
        }
        return (one.before.startsWith(other.before) || other.before.startsWith(one.before))
                && (one.after.endsWith(other.after) || other.after.endsWith(one.after))
                && canSpell(one, other)
                && canSpell(other, one);
    }

    /** Whether a segment's value and texts have all the characters of another's literal texts. */
    private static boolean canSpell(Segment speller, Segment other) {
        String letters = switch (requireNonNull(speller.type)) {
            case INTEGER -> "-0123456789";
            case UUID, BINARY -> "-0123456789abcdef";
            default -> null;
        };
        return letters == null
                || (other.before + other.after)
                        .chars()
                        .allMatch(c -> (letters + speller.before + speller.after).indexOf(c) >= 0);
    }
}
