package dev.instep.engine.reconcile;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells damage to a view from changes that are on their way to it, by comparing again and again. Of the differences of
 * one comparison, the passing ones thin out with each of the next, and damage stays.
 */
public final class Recurrence {
    /** Below 1, since of very many differences each comparison remembers a slightly different part. */
    private static final double STAYING_SHARE = 0.9;

    /** A row that keeps changing back and forth may well be caught the same way twice. */
    private static final int RECURRENCES = 3;

    private Set<Integer> suspects = Set.of();
    private int recurrences;

    /** What the comparisons so far come to. */
    public enum Verdict {
        SOUND,
        UNDECIDED,
        DAMAGED
    }

    /** Takes the {@link Findings#marks} of the next comparison. */
    public Verdict after(Set<Integer> differences) {
        Set<Integer> staying = new HashSet<>(suspects);
        staying.retainAll(differences);
        if (staying.isEmpty()) {
            boolean cleared = differences.isEmpty() || !suspects.isEmpty();
            suspects = differences;
            recurrences = 0;
            return cleared ? Verdict.SOUND : Verdict.UNDECIDED;
        }
        recurrences = staying.size() >= STAYING_SHARE * suspects.size() ? recurrences + staying.size() : 0;
        boolean damaged = recurrences >= RECURRENCES;
        suspects = damaged ? Set.of() : staying;
        return damaged ? Verdict.DAMAGED : Verdict.UNDECIDED;
    }
}
