package dev.instep.spi;

import java.util.List;
import java.util.stream.Collectors;

/** A fault in the file, a setting or a privilege: it lasts until a person applies the cure. */
public final class RefusedException extends RuntimeException {
    private final transient List<Problem> problems;

    public RefusedException(String cause, String cure) {
        this(List.of(Problem.error(cause, cure)));
    }

    public RefusedException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
        this.problems = List.copyOf(problems);
    }

    /** Throws if any of the problems is fatal. */
    public static void throwIfFatal(List<Problem> problems) {
        List<Problem> fatal = problems.stream().filter(Problem::fatal).toList();
        if (!fatal.isEmpty()) {
            throw new RefusedException(fatal);
        }
    }

    public List<Problem> problems() {
        return problems;
    }
}
