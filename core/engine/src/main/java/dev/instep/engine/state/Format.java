package dev.instep.engine.state;

import dev.instep.spi.RefusedException;

/** The version of the stored manifest, checkpoint and bookkeeping. */
public final class Format {
    public static final int CURRENT = 1;

    private Format() {}

    static void requireKnown(int format) {
        if (format > CURRENT) {
            throw new RefusedException(
                    "The target holds this pipeline's state in format " + format
                            + ", and this Instep knows formats up to " + CURRENT + ".",
                    "Upgrade Instep.");
        }
    }
}
