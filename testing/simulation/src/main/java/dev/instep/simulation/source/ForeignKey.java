package dev.instep.simulation.source;

import java.util.List;

/** A constraint whose effects on the child's rows are not logged. */
public record ForeignKey(
        List<String> columns, String parent, List<String> parentColumns, Action onDelete, Action onUpdate) {

    /** What a parent's change does to its children. */
    public enum Action {
        RESTRICT,
        CASCADE,
        SET_NULL
    }

    boolean cascades() {
        return onDelete != Action.RESTRICT || onUpdate != Action.RESTRICT;
    }
}
