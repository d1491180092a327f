package dev.instep.kit;

import java.util.concurrent.Callable;

/** A server could not be installed, started or commanded. The message is fit to show to a user. */
public final class KitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public KitException(String message) {
        super(message);
    }

    public KitException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }

    /** Runs the action, and reports a checked exception as "Could not {@code what}". */
    public static <T> T attempt(String what, Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new KitException("Could not " + what, e);
        }
    }

    /** The same, for an action without a result. */
    public static void perform(String what, Action action) {
        attempt(what, () -> {
            action.run();
            return true;
        });
    }

    /** Work that may throw a checked exception. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }
}
