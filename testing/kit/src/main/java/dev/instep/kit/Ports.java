package dev.instep.kit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out loopback ports that stay free while a server is down for a restart. They lie below the range that the
 * kernel gives to outgoing connections, and a lock on one byte of a shared file keeps other JVMs off each.
 */
public final class Ports {
    public static final String HOST = "127.0.0.1";

    private static final int FIRST = 12_000;
    private static final int END = 26_000;
    private static final FileChannel CLAIMS = KitException.attempt("claim ports", () -> UserCache.lockFile("ports"));
    private static final Map<Integer, FileLock> CLAIMED = new HashMap<>();

    private Ports() {}

    /** A port that nothing listens on, and that the kit gives to nobody else while this JVM lives. */
    public static synchronized int free() {
        for (int attempt = 0; attempt < END - FIRST; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (!CLAIMED.containsKey(port) && claim(port)) {
                return port;
            }
        }
        throw new KitException("No loopback port from " + FIRST + " to " + END + " is free.");
    }

    private static boolean claim(int port) {
        try {
            FileLock lock = CLAIMS.tryLock(port, 1, false);
            if (lock == null) {
                return false;
            }
            CLAIMED.put(port, lock);
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException inUse) {
            return false;
        }
    }
}
