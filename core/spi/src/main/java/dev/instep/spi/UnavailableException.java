package dev.instep.spi;

/** A server is unreachable, silent, full or busy. The engine drops the adapter, waits and opens a new one. */
public final class UnavailableException extends RuntimeException {
    public UnavailableException(String message) {
        super(message);
    }

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
