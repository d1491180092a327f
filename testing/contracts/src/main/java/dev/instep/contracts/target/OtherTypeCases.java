package dev.instep.contracts.target;

import static dev.instep.contracts.target.Samples.commit;
import static dev.instep.contracts.target.Samples.entry;
import static dev.instep.contracts.target.Samples.key;
import static dev.instep.contracts.target.Samples.read;
import static dev.instep.contracts.target.Samples.show;
import static dev.instep.contracts.target.Samples.shown;
import static dev.instep.contracts.target.Samples.spaces;
import static dev.instep.contracts.target.Samples.view;
import static dev.instep.contracts.target.Samples.walk;
import static dev.instep.contracts.target.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** For a store whose keys have types: a key that someone else has made with another type. */
public interface OtherTypeCases extends Store {
    /** Makes a key of a view, behind the target's back, with a type other than that of the view's shape. */
    void plantOtherType(Space view, byte[] key);

    @Test
    default void readsTellAnotherTypeFromAbsence() {
        Target target = writer();
        for (Shape shape : shapes()) {
            Space space = view(shape);
            Entry present = entry(space, 1, 1, 1);
            write(target, space, present);
            plantOtherType(space, key(space, 2));

            assertThat(read(target, space, List.of(present, entry(space, 2, 1, 1), entry(space, 3, 1, 1))))
                    .containsExactly(show(space, present.value()), "(other type)", "(absent)");
        }
    }

    @Test
    default void aWalkReportsAKeyOfAnotherTypeAndItHasNoMembers() {
        Target target = open();
        for (Space space : viewsWithMembers()) {
            plantOtherType(space, key(space, 1));

            assertThat(walk(target, List.of(space)).get(space)).singleElement().satisfies(entry -> {
                assertThat(entry.key()).isEqualTo(key(space, 1));
                assertThat(Entry.isOtherType(entry.value())).isTrue();
            });
            assertThat(target.sizes(space, List.of(key(space, 1))).get()).containsExactly(0);
            assertThat(target.first(space, key(space, 1), 5).get()).isEmpty();
        }
    }

    @Test
    default void f61APutIntoAnotherTypeIsDamageAndTheNextPutReplacesIt() {
        Target target = writer();
        for (Space space : viewsWithMembers()) {
            plantOtherType(space, key(space, 1));
            List<Entry> entries = List.of(entry(space, 0, 1, 1), entry(space, 1, 1, 1), entry(space, 2, 1, 1));

            List<Damage> damage = commit(
                    target, new Commit(List.of(new Writes(space, entries)), Map.of("position", space.id()), null));

            assertThat(damage).singleElement().satisfies(each -> {
                assertThat(each.why()).contains(space.id() + ":1");
                assertThat(spaces(shapes())).filteredOn(each.affects()).containsExactly(space);
            });
            assertThat(target.state().fields()).containsEntry("position", space.id());
            assertThat(write(target, space, entries.get(1))).isEmpty();
            assertThat(write(target, space, entry(space, 1, 2, 1))).isEmpty();
            assertThat(read(target, space, entries)).isEqualTo(shown(space, entries));
        }
    }

    @Test
    default void aKeyOfAnotherTypeThatWasReadMakesWayForAPut() {
        Target target = writer();
        for (Shape shape : shapes()) {
            Space space = view(shape);
            List<Entry> entries = List.of(entry(space, 1, 1, 1));
            plantOtherType(space, key(space, 1));
            assertThat(read(target, space, entries)).containsExactly("(other type)");

            write(target, space, entries);

            assertThat(read(target, space, entries)).isEqualTo(shown(space, entries));
        }
    }

    @Test
    default void removingAMemberLeavesAKeyOfAnotherTypeAlone() {
        Target target = writer();
        for (Space space : viewsWithMembers()) {
            List<Entry> removal = List.of(entry(space, 1, 1, 1).with(null));
            plantOtherType(space, key(space, 1));

            for (int time = 0; time < 2; time++) {
                assertThat(write(target, space, removal)).isEmpty();
                assertThat(read(target, space, removal)).containsExactly("(other type)");
            }
        }
    }

    private List<Space> viewsWithMembers() {
        return shapes().stream().filter(Shape::hasMembers).map(Samples::view).toList();
    }
}
