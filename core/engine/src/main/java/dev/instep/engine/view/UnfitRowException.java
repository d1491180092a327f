package dev.instep.engine.view;

/** A view cannot hold this row, so the row is set aside. The message says why. */
public final class UnfitRowException extends RuntimeException {
    UnfitRowException(String why) {
        super(why, null, false, false);
    }
}
