package dev.instep.engine.read;

/** What the target holds cannot be the answer, so the source is asked. The message says why. */
final class UnusableException extends RuntimeException {
    UnusableException(String why) {
        super(why, null, false, false);
    }

    static UnusableException damaged() {
        return new UnusableException("the key holds something that the view does not give");
    }
}
