package dev.instep.engine.support;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Marks a failure as the source's, so that the writer keeps its link to the target and can say what is wrong. */
public final class SourceFailure extends RuntimeException {
    private final RuntimeException failure;

    private SourceFailure(RuntimeException failure) {
        super(failure.getMessage(), failure);
        this.failure = failure;
    }

    /** Runs a call of the source. */
    public static <T> T guard(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw of(e);
        }
    }

    /** What to throw for a failure of the source, on whichever thread it happened. */
    public static RuntimeException of(Throwable thrown) {
        if (thrown instanceof CompletionException wrapper) {
            return of(requireNonNull(wrapper.getCause()));
        }
        if (thrown instanceof SourceFailure marked) {
            return marked;
        }
        return new SourceFailure(thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown));
    }

    public RuntimeException failure() {
        return failure;
    }
}
