package dev.instep.spi.source;

/** The log cannot lead on from a position: it was purged or reset, or this server never had it. */
public final class LogLostException extends RuntimeException {
    public LogLostException(String why) {
        super(why);
    }
}
