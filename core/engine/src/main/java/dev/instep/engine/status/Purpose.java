package dev.instep.engine.status;

import java.util.Locale;

/** What a pass over the source's rows is for. */
public enum Purpose {
    LOAD,
    REPAIR,
    AUDIT,
    /** A comparison that was asked for, and changes nothing. */
    VERIFY,
    /** A comparison that was asked for, and mends what it finds. */
    MEND;

    /** The word that is shown, and that stands in JSON, the stored status included. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
