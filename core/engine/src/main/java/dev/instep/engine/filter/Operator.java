package dev.instep.engine.filter;

/** A comparison. */
enum Operator {
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    /** The one that says the same with its sides exchanged. */
    Operator mirrored() {
        return switch (this) {
            case EQUAL, UNEQUAL -> this;
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }

    Truth apply(Value left, Value right) {
        if (left.domain() == Domain.NONE || left.domain() != right.domain()) {
            return Truth.UNKNOWN;
        }
        int order = left.compareTo(right);
        return Truth.of(
                switch (this) {
                    case EQUAL -> order == 0;
                    case UNEQUAL -> order != 0;
                    case LESS -> order < 0;
                    case AT_MOST -> order <= 0;
                    case GREATER -> order > 0;
                    case AT_LEAST -> order >= 0;
                });
    }
}
