package dev.instep.engine.reconcile;

import static dev.instep.engine.reconcile.Recurrence.Verdict.DAMAGED;
import static dev.instep.engine.reconcile.Recurrence.Verdict.SOUND;
import static dev.instep.engine.reconcile.Recurrence.Verdict.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecurrenceTest {
    private static List<Recurrence.Verdict> verdicts(List<Set<Integer>> comparisons) {
        return comparisons.stream().map(new Recurrence()::after).toList();
    }

    @Test
    void differencesThatPassAreNoDamageEvenIfSomeComeTwice() {
        assertThat(verdicts(List.of(Set.of(), Set.of(1, 2, 3), Set.of(3, 4, 5), Set.of(3), Set.of(1, 4, 6), Set.of())))
                .containsExactly(SOUND, UNDECIDED, UNDECIDED, UNDECIDED, SOUND, SOUND);
    }

    @Test
    void oneThatStaysIsFoundAmongThem() {
        assertThat(verdicts(
                        List.of(Set.of(9, 1, 2), Set.of(9, 3, 4), Set.of(9, 1, 3), Set.of(9), Set.of(9, 4), Set.of())))
                .containsExactly(UNDECIDED, UNDECIDED, UNDECIDED, UNDECIDED, DAMAGED, SOUND);
    }

    @Test
    void severalThatAllStayAreDamageAtOnce() {
        assertThat(verdicts(List.of(Set.of(1, 2, 3), Set.of(1, 2, 3, 4)))).containsExactly(UNDECIDED, DAMAGED);
    }
}
