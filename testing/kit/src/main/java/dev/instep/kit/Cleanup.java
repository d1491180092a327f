package dev.instep.kit;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes whatever is still open when the JVM exits, newest first. Thread-safe. */
final class Cleanup {
    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll, "kit-cleanup"));
    }

    private Cleanup() {}

    static synchronized void register(AutoCloseable resource) {
        OPEN.push(resource);
    }

    static synchronized void forget(AutoCloseable resource) {
        OPEN.remove(resource);
    }

    private static synchronized AutoCloseable[] stillOpen() {
        return OPEN.toArray(AutoCloseable[]::new);
    }

    private static void closeAll() {
        for (AutoCloseable resource : stillOpen()) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e.getMessage());
            }
        }
    }
}
