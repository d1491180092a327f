package dev.instep.engine.read;

import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** A read that gets no answer. The message names the cause, and the cure where there is one. */
public final class ReadException extends RuntimeException {
    /** Whose turn it is. */
    public enum Reason {
        BAD_REQUEST,
        UNKNOWN_VIEW,
        /** Worth trying again shortly. */
        UNAVAILABLE,
        TIMED_OUT
    }

    private final Reason reason;

    public ReadException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static ReadException bad(String message) {
        return new ReadException(Reason.BAD_REQUEST, message);
    }

    static ReadException unavailable(String message) {
        return new ReadException(Reason.UNAVAILABLE, message);
    }

    /** What a future failed with, with the source's failures and its silence put in a reader's terms. */
    public static Throwable causeOf(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof TimeoutException) {
            return unavailable("The source has not answered for " + SharedSource.LIMIT_SECONDS + " s.");
        }
        return cause instanceof UnavailableException || cause instanceof RefusedException
                ? unavailable(String.valueOf(cause.getMessage()))
                : cause;
    }

    public Reason reason() {
        return reason;
    }
}
