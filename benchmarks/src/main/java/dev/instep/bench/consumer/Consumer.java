package dev.instep.bench.consumer;

import dev.instep.kit.ChildProcess;
import java.util.Optional;

/** A program that carries a table to Redis. Its methods return nothing for what it cannot do. */
public interface Consumer {
    /** Starts the program on an empty Redis. It can be used again and again, and always starts from the same point. */
    @FunctionalInterface
    interface Launch {
        ChildProcess start();
    }

    String name();

    /** The job as this consumer does it, which may be with more views of the same rows. */
    default Job own(Job job) {
        return job;
    }

    /** Notes where the log ends now, while the table and Redis are empty, in order to follow it from there. */
    Optional<Launch> followFromHere(Job job);

    /** Prepares to copy a table that already has rows. */
    Optional<Launch> load(Job job);

    /** Ends a launched process in good order. */
    default void stop(ChildProcess process) {
        process.terminate();
    }

    /** Whether its values must be exactly right. A peer has a format of its own, so only its keys are counted. */
    default boolean isCheckedExactly() {
        return false;
    }
}
