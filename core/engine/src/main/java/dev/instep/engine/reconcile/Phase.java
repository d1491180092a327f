package dev.instep.engine.reconcile;

/** One half of a pass. */
interface Phase {
    /** Does a bounded amount of work, and tells whether there was any to do. */
    boolean step();

    /** Lets go of the reads under way. A later step starts them again. */
    void suspend();
}
