package dev.instep.engine.filter;

import java.util.List;

/** The few forms to which every supported condition reduces. */
sealed interface Condition {
    /** AND, which one false part decides, or OR, which one true part decides. */
    record Junction(Truth decisive, List<Condition> parts) implements Condition {}

    record Not(Condition inner) implements Condition {}

    /** IS TRUE or IS FALSE, which is never unknown. */
    record Is(Condition inner, Truth truth) implements Condition {}

    /** A column on its own. */
    record Flag(String field) implements Condition {}

    record IsNull(String field) implements Condition {}

    record AgainstLiteral(String field, Operator operator, Literal literal) implements Condition {}

    record AgainstField(String field, Operator operator, String other) implements Condition {}

    record In(String field, List<Literal> literals) implements Condition {}

    record Like(String field, String pattern, String escape) implements Condition {}
}
