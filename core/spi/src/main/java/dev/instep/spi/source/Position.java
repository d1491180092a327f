package dev.instep.spi.source;

/** A point between two transactions of a source's log. Immutable, and opaque to the engine. */
public interface Position {
    /** Whether every commit up to {@code other} lies at or before this point. False across different logs. */
    boolean covers(Position other);

    /** The stored form, which {@link Source#position} reads. */
    String text();
}
