package dev.instep.contracts.target;

import static dev.instep.contracts.target.Samples.bookkeeping;
import static dev.instep.contracts.target.Samples.bytes;
import static dev.instep.contracts.target.Samples.commit;
import static dev.instep.contracts.target.Samples.entries;
import static dev.instep.contracts.target.Samples.entry;
import static dev.instep.contracts.target.Samples.key;
import static dev.instep.contracts.target.Samples.read;
import static dev.instep.contracts.target.Samples.removals;
import static dev.instep.contracts.target.Samples.show;
import static dev.instep.contracts.target.Samples.shown;
import static dev.instep.contracts.target.Samples.spaces;
import static dev.instep.contracts.target.Samples.view;
import static dev.instep.contracts.target.Samples.walk;
import static dev.instep.contracts.target.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writing entries, and reading them by their place. */
public interface EntryCases extends Store {
    @Test
    default void entriesArePutReplacedAndRemoved() {
        Target target = writer();
        for (Space space : spaces(shapes())) {
            List<Entry> first = entries(space, 12, 1);
            assertThat(read(target, space, first)).as(space.id()).containsOnly("(absent)");
            assertThat(write(target, space, first)).isEmpty();
            assertThat(read(target, space, first)).as(space.id()).isEqualTo(shown(space, first));

            List<Entry> mixed = new ArrayList<>(entries(space, 15, 2));
            List.of(0, 1, 2, 4, 13).forEach(at -> mixed.set(at, mixed.get(at).with(null)));
            assertThat(write(target, space, mixed)).isEmpty();
            assertThat(read(open(), space, mixed)).as(space.id()).isEqualTo(shown(space, mixed));
        }
    }

    @Test
    default void keysMembersAndValuesMayHoldAnyBytes() {
        Target target = writer();
        byte[] every = new byte[256];
        IntStream.range(0, every.length).forEach(at -> every[at] = (byte) at);
        for (Space space : spaces(shapes())) {
            List<Entry> entries = new ArrayList<>();
            for (String name : List.of("", "é ☃\r\n", "{a}", "{}", "*?[\\", "'\";--")) {
                entries.add(entry(space, name, name, 1));
            }
            for (byte[] odd : List.of(every, new byte[0])) {
                Entry plain = entry(space, "odd" + odd.length, "", 1);
                entries.add(new Entry(
                        space.visible() || odd.length == 0 ? plain.key() : odd,
                        space.shape().hasMembers() ? odd : Entry.EMPTY,
                        space.shape() == Shape.VALUE || space.shape() == Shape.MAP ? odd : plain.value()));
            }

            write(target, space, entries);

            assertThat(read(target, space, entries)).as(space.id()).isEqualTo(shown(space, entries));
            assertThat(walk(target, List.of(space))).isEqualTo(Map.of(space, Set.copyOf(entries)));
        }
    }

    @Test
    default void aCommitMayBeLargeAndHoldLargeValues() {
        Target target = writer();
        List<Writes> all = new ArrayList<>();
        for (Shape shape : shapes()) {
            List<Entry> entries = new ArrayList<>(entries(view(shape), 2500, 1));
            if (shape == Shape.VALUE || shape == Shape.MAP) {
                List.of(0, 7, 2499)
                        .forEach(at -> entries.set(at, entries.get(at).with(bytes((at + ",").repeat(100_000)))));
            }
            all.add(new Writes(view(shape), entries));
        }

        commit(target, new Commit(all, Map.of(), null));

        for (Writes writes : all) {
            Space space = writes.space();
            assertThat(read(target, space, writes.entries()).equals(shown(space, writes.entries())))
                    .as(space.id())
                    .isTrue();
        }
    }

    @Test
    default void scoresKeepEveryBit() {
        Target target = writer();
        double[] scores = {
            0,
            -1,
            0.1,
            -1.5e-7,
            1e22,
            1_767_323_045_120.0,
            0x1p53,
            0x1p63,
            -0x1p63,
            Math.PI,
            Double.MAX_VALUE,
            Double.MIN_NORMAL,
            Double.MIN_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY
        };
        for (Space space : spacesOf(shape -> shape == Shape.RANKING)) {
            List<Entry> entries = IntStream.range(0, scores.length)
                    .mapToObj(at -> entry(space, 1, at, 0).with(Entry.packScore(scores[at])))
                    .toList();

            assertThat(write(target, space, entries)).isEmpty();

            assertThat(target.values(space, entries).get().stream()
                            .mapToDouble(Entry::unpackScore)
                            .toArray())
                    .containsExactly(scores);
        }
    }

    @Test
    default void manyReadsMayBeAskedForBeforeAnyIsTaken() {
        Target target = writer();
        List<Space> spaces = spaces(shapes());
        spaces.forEach(space -> write(target, space, entry(space, 1, 1, 5)));

        List<Supplier<List<byte[]>>> reads = spaces.stream()
                .map(space -> target.values(
                        space, List.of(entry(space, 2, 1, 0), entry(space, 1, 1, 0), entry(space, 1, 1, 0))))
                .toList();
        assertThat(target.values(spaces.get(0), List.of()).get()).isEmpty();

        for (int at = spaces.size() - 1; at >= 0; at--) {
            Space space = spaces.get(at);
            String present = show(space, entry(space, 1, 1, 5).value());
            assertThat(reads.get(at).get())
                    .map(value -> show(space, value))
                    .containsExactly("(absent)", present, present);
        }
    }

    @Test
    default void sizesCountMembers() {
        Target target = writer();
        for (Space space : spacesOf(Shape::hasMembers)) {
            write(target, space, entries(space, 8, 1));
            write(target, space, removals(entries(space, 3, 1)));

            List<byte[]> keys =
                    IntStream.range(0, 4).mapToObj(name -> key(space, name)).toList();
            assertThat(target.sizes(space, keys).get()).containsExactly(0, 3, 2, 0);
        }
    }

    @Test
    default void firstGivesDifferentEntriesAndTheHighestOfARanking() {
        Target target = writer();
        for (Space space : spacesOf(Shape::hasMembers)) {
            List<Entry> entries = IntStream.range(0, 6)
                    .mapToObj(at -> entry(space, 1, at, at))
                    .toList();
            write(target, space, entries);

            List<Entry> some = target.first(space, key(space, 1), 2).get();

            assertThat(some).hasSize(2).doesNotHaveDuplicates().isSubsetOf(entries);
            assertThat(shown(space, some)).isEqualTo(read(target, space, some));
            if (space.shape() == Shape.RANKING) {
                assertThat(some).containsExactly(entries.get(5), entries.get(4));
            }
            assertThat(target.first(space, key(space, 1), 100).get()).containsExactlyInAnyOrderElementsOf(entries);
            assertThat(target.first(space, key(space, 2), 100).get()).isEmpty();
        }
    }

    @Test
    default void bookkeepingIsApartForEachSpaceAndPipeline() {
        Target target = writer();
        for (Shape shape : shapes()) {
            Space space = bookkeeping(shape);
            List<Entry> entries = List.of(entry(space, view(shape).ownership().prefix() + 1, 1, 1));
            write(target, space, entries);

            assertThat(read(target, view(shape), entries)).containsExactly("(absent)");
            assertThat(read(target, new Space(space.id() + ".2", shape, null), entries))
                    .containsExactly("(absent)");
            assertThat(read(open("other"), space, entries)).containsExactly("(absent)");
        }
    }

    @Test
    default void randomCommitsEndEqualToAMap() {
        long seed = System.nanoTime();
        Random random = new Random(seed);
        Target target = writer();
        Map<Space, Map<Entry, Entry>> model = new HashMap<>();
        for (int round = 0; round < 30; round++) {
            List<Writes> all = new ArrayList<>();
            for (Space space : spaces(shapes())) {
                Map<Entry, Entry> changes = new HashMap<>();
                for (int left = random.nextInt(20); left > 0; left--) {
                    Entry entry = entry(space, random.nextInt(12), random.nextInt(4), round);
                    changes.put(entry, random.nextBoolean() ? entry : entry.with(null));
                }
                all.add(new Writes(space, List.copyOf(changes.values())));
                model.computeIfAbsent(space, absent -> new HashMap<>()).putAll(changes);
            }
            assertThat(commit(target, new Commit(all, Map.of(), null)))
                    .as("seed %d", seed)
                    .isEmpty();
        }

        model.forEach((space, latest) -> {
            List<Entry> entries = List.copyOf(latest.values());
            assertThat(read(target, space, entries)).as("seed %d", seed).isEqualTo(shown(space, entries));
            assertThat(walk(target, List.of(space)).getOrDefault(space, Set.of()))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(entries.stream()
                            .filter(entry -> entry.value() != null)
                            .toList());
        });
    }

    private List<Space> spacesOf(Predicate<Shape> wanted) {
        return spaces(shapes()).stream()
                .filter(space -> wanted.test(space.shape()))
                .toList();
    }
}
