package dev.instep.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.state.Outline;
import dev.instep.engine.support.Json;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Shape;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one side holds at a key, in a form that both share. Texts are bytes, one to a character, so they compare exactly.
 *
 * @param size the members, or 1 for any other key that is there
 * @param value a row's or a count's JSON
 * @param cells the fields of a row, or the members with their scores; of a large key in the target, only some
 */
record Holding(long size, @Nullable String value, Map<String, String> cells) {
    /** What the view cannot have written. It may be somebody else's, so none of it is kept. */
    static final Holding MISFIT = new Holding(-1, null, Map.of());

    private static final Holding NOTHING = new Holding(0, null, Map.of());
    private static final int MEMBERS_READ = 2000;

    boolean isSample() {
        return value == null && cells.size() < size;
    }

    /** Whether the target's holding is the source's, as far as it was read. */
    boolean agreesWith(Holding source) {
        return isSample()
                ? size == source.size && source.cells.entrySet().containsAll(cells.entrySet())
                : equals(source);
    }

    static String bytes(byte[] text) {
        return new String(text, ISO_8859_1);
    }

    /** Asks either side for its holding. */
    static final class Ask extends KeyQuestion<Holding> {
        Ask(ReadableView view, Address address) {
            super(view, address);
        }

        @Override
        public List<Lookup> lookups() {
            Shape shape = view.kind().shape();
            if (!shape.hasMembers()) {
                return List.of(new Lookup.Value(shape, address.key()));
            }
            return List.of(
                    new Lookup.Size(shape, address.key()),
                    shape == Shape.SET
                            ? new Lookup.Scan(address.key(), 0, MEMBERS_READ)
                            : new Lookup.Range(address.key(), 0, MEMBERS_READ, false));
        }

        @Override
        public Holding fromTarget(Outline outline, List<Found> found) {
            if (found.stream().anyMatch(each -> Entry.isOtherType(each.value()))) {
                return MISFIT;
            }
            try {
                if (view.kind().shape().hasMembers()) {
                    List<Entry> members = found.get(1).entries();
                    // Refuses members that are not of the column's type.
                    TypedText.members(
                            requireNonNull(outline.member()),
                            members.stream().map(Entry::member).toList());
                    return members(found.get(0).number(), members);
                }
                byte[] value = found.get(0).value();
                return value == null
                        ? NOTHING
                        : fromSource(outline, List.of(new Entry(address.key(), Entry.EMPTY, value)));
            } catch (UnusableException e) {
                return MISFIT;
            }
        }

        @Override
        public Holding fromSource(Outline outline, List<Entry> entries) {
            if (entries.isEmpty() || view.kind().shape().hasMembers()) {
                return members(entries.size(), entries);
            }
            byte[] json = requireNonNull(
                    Values.of(view, address).fromSource(outline, entries).get(0));
            Map<String, String> cells = new LinkedHashMap<>();
            if (view.kind().holdsRow()) {
                Json.parts(json)
                        .forEach(part -> cells.put(
                                bytes(part.name().getBytes(UTF_8)), part.text() == null ? "null" : bytes(part.text())));
            } else {
                cells.put(view.kind().word(), bytes(json));
            }
            return new Holding(1, bytes(json), cells);
        }

        private Holding members(long size, List<Entry> entries) {
            Map<String, String> cells = new LinkedHashMap<>();
            entries.forEach(
                    entry -> cells.put(bytes(entry.member()), view.kind() == ViewKind.ZSET ? score(entry) : "member"));
            return new Holding(size, null, cells);
        }

        private static String score(Entry entry) {
            double score = Entry.unpackScore(requireNonNull(entry.value()));
            return Double.isFinite(score)
                    ? BigDecimal.valueOf(score).stripTrailingZeros().toPlainString()
                    : Double.toString(score);
        }
    }
}
