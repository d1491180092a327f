package dev.instep.spi.target;

import java.util.List;

/**
 * Reads one pipeline's views for applications. It never writes or touches the lease, and gives up on a silent server
 * within a few seconds. Used by one thread; after an exception it is closed, and a new one is opened.
 */
public interface TargetReader extends AutoCloseable {
    /** Answers all lookups, in order, in a number of round trips that does not depend on how many they are. */
    Reading read(List<String> stateFields, List<Lookup> lookups);

    @Override
    void close();
}
