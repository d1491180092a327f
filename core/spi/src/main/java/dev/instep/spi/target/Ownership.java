package dev.instep.spi.target;

/** The keys that belong to a view. */
public interface Ownership {
    /** The literal text that all of them start with. */
    String prefix();

    boolean owns(byte[] key);
}
