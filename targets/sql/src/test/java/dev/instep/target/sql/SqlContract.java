package dev.instep.target.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.contracts.target.Samples;
import dev.instep.contracts.target.TargetContract;
import dev.instep.kit.Sql;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import dev.instep.target.sql.state.StateTables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The contract, for the shapes of a table's bookkeeping, and what only this target's storage could get wrong. */
abstract class SqlContract extends TargetContract {
    private static final Space GIVERS = Samples.bookkeeping(Shape.SET);

    abstract String url();

    abstract Sql sql();

    /** The saved tables of format 1 for this database. */
    abstract String sample();

    @Override
    protected Target connect(String pipeline) {
        return new SqlProvider().open(Endpoint.parse(url(), Path.of("")), pipeline);
    }

    @Override
    public void flush() {
        sql().execute("DROP TABLE IF EXISTS " + String.join(", ", StateTables.ALL));
    }

    @Override
    public Set<Shape> shapes() {
        return EnumSet.of(Shape.VALUE, Shape.SET, Shape.MAP);
    }

    @Test
    void aSizeIsStoredAndAWalkMendsAWrongOne() {
        Target target = writer();
        Samples.write(
                target,
                GIVERS,
                IntStream.range(0, 600)
                        .mapToObj(i -> Samples.entry(GIVERS, i % 2, i, 1))
                        .toList());
        List<byte[]> keys = List.of(Samples.key(GIVERS, 0), Samples.key(GIVERS, 1));
        sql().execute("DELETE FROM instep_bookkeeping WHERE place ="
                + " (SELECT place FROM (SELECT place FROM instep_bookkeeping ORDER BY place DESC LIMIT 1) last)");
        assertThat(target.sizes(GIVERS, keys).get()).as("not counted").containsExactly(300, 300);

        Samples.pages(target.walk(List.of(GIVERS)), 70);

        assertThat(Samples.heartbeat(target))
                .singleElement()
                .matches(damage -> damage.affects().test(GIVERS));
        assertThat(target.sizes(GIVERS, keys).get()).containsExactly(300, 299);
    }

    @Test
    void setsThatGrowAndShrinkReadTheSameWhileACommitIsInFlight() {
        long seed = System.nanoTime();
        System.out.println("Changing sets with the seed " + seed);
        Random random = new Random(seed);
        List<String> names = List.of("a", "b", "long".repeat(70));
        List<byte[]> keys =
                names.stream().map(name -> Samples.key(GIVERS, name)).toList();
        List<Entry> all = IntStream.range(0, 450)
                .mapToObj(i -> Samples.entry(GIVERS, names.get(i % 3), i, 1))
                .toList();
        Set<Entry> held = new HashSet<>();
        Target target = writer();
        target.send(new Commit(List.of(), Map.of(), null));
        for (int percent : new int[] {5, 10, 90, 50, 5, 0, 5, 0, 100, 0, 10}) {
            List<Entry> entries = all.stream()
                    .map(entry -> random.nextInt(100) < percent ? entry : entry.with(null))
                    .toList();
            List<Writes> writes = List.of(new Writes(GIVERS, entries));
            target.stage(writes);
            assertThat(target.confirm()).isEmpty();
            target.send(new Commit(writes, Map.of(), null));
            held.clear();
            entries.stream().filter(entry -> entry.value() != null).forEach(held::add);

            assertThat(Samples.read(target, GIVERS, all)).isEqualTo(Samples.shown(GIVERS, entries));
            assertThat(Arrays.stream(target.sizes(GIVERS, keys).get()).sum()).isEqualTo(held.size());
            assertThat(keys.stream().flatMap(key -> target.first(GIVERS, key, 999).get().stream()))
                    .containsExactlyInAnyOrderElementsOf(held);
        }
        assertThat(target.confirm()).isEmpty();
        assertThat(Samples.walk(open(), List.of(GIVERS)).getOrDefault(GIVERS, Set.of()))
                .isEqualTo(held);
    }

    @Test
    void damageThatAWriterDiedBeforeAnsweringForReachesTheNext() {
        Target former = writer();
        Samples.write(former, GIVERS, Samples.entries(GIVERS, 3, 1));
        sql().execute("TRUNCATE TABLE instep_bookkeeping");
        assertThat(Samples.write(former, GIVERS, Samples.entries(GIVERS, 1, 1))).hasSize(1);

        Target next = writer();

        assertThat(Samples.heartbeat(next))
                .singleElement()
                .matches(damage -> damage.affects().test(GIVERS));
        assertThat(Samples.heartbeat(next)).isEmpty();
    }

    @Test
    void aTargetThatWentBackFencesItsWriter() {
        Target target = writer();
        Samples.save(target, "1", "owns");
        sql().execute("UPDATE instep_lease SET fence = fence - 1");

        assertThatThrownBy(() -> Samples.heartbeat(target)).isInstanceOf(FencedException.class);
    }

    @Test
    void aPositionThatWasEditedIsNone() {
        Samples.save(writer(), "1", "owns");
        sql().execute("UPDATE instep_consumer_state SET position = '2'");

        assertThat(open().state().fields()).isEmpty();
    }

    @Test
    void theSavedFormatIsReadAndANewerOneRefused() throws IOException {
        try (InputStream saved = SqlContract.class.getResourceAsStream(sample())) {
            sql().execute(new String(saved.readAllBytes(), UTF_8).split(";\n"));
        }
        Target target = open();
        Space givers = new Space("v.g", Shape.SET, null);

        assertThat(target.state().fields()).isEqualTo(Map.of("position", "7", "definitions", "abc"));
        assertThat(target.state().manifest()).isEqualTo("owns");
        assertThat(target.sizes(givers, List.of(Samples.bytes("k"), Samples.bytes("p")))
                        .get())
                .containsExactly(1, 2);
        assertThat(Samples.walk(target, List.of(givers)).get(givers))
                .map(Entry::toString)
                .containsExactlyInAnyOrder("k m", "p a", "p b");
        assertThat(Samples.heartbeat(writer())).isEmpty();

        sql().execute(
                        "UPDATE instep_format SET format = 2",
                        "ALTER TABLE instep_lease DROP COLUMN writer",
                        "ALTER TABLE instep_state DROP COLUMN value");
        try (Target other = connect("other")) {
            for (ThrowingCallable use : List.<ThrowingCallable>of(other::check, other::state, () -> other.claim("w"))) {
                assertThatThrownBy(use).isInstanceOf(RefusedException.class).hasMessageContaining("format 2");
            }
        }
    }
}
