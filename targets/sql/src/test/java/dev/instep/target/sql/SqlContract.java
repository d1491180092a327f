package dev.instep.target.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.contracts.target.Samples;
import dev.instep.contracts.target.TargetContract;
import dev.instep.kit.Sql;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.target.sql.state.StateTables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        Samples.write(target, GIVERS, Samples.entries(GIVERS, 6, 1));
        List<byte[]> keys = List.of(Samples.key(GIVERS, 0), Samples.key(GIVERS, 1));
        sql().execute("DELETE FROM instep_bookkeeping WHERE place ="
                + " (SELECT place FROM (SELECT place FROM instep_bookkeeping ORDER BY place DESC LIMIT 1) last)");
        assertThat(target.sizes(GIVERS, keys).get()).as("not counted").containsExactly(3, 3);

        Samples.pages(target.walk(List.of(GIVERS)), 2);

        assertThat(Samples.heartbeat(target))
                .singleElement()
                .matches(damage -> damage.affects().test(GIVERS));
        assertThat(target.sizes(GIVERS, keys).get()).containsExactly(3, 2);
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
        assertThat(target.sizes(givers, List.of(Samples.bytes("k"))).get()).containsExactly(1);
        assertThat(Samples.walk(target, List.of(givers)).get(givers))
                .containsExactly(new Entry(Samples.bytes("k"), Samples.bytes("m"), null));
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
