package dev.instep.spi.target;

/** The state is no longer as this writer left it: another has the lease, or the target was flushed or went back. */
public final class FencedException extends RuntimeException {
    public FencedException(String why) {
        super(why);
    }
}
