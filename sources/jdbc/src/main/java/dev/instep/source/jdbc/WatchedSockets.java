package dev.instep.source.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.Consumer;
import javax.net.SocketFactory;

/**
 * Makes a driver's TCP sockets, and shows each to the watcher of the connecting thread. A driver makes its factory by
 * class name, so the thread is the only way to reach it.
 */
public final class WatchedSockets extends SocketFactory {
    private static final ThreadLocal<Consumer<Socket>> WATCHER = ThreadLocal.withInitial(() -> socket -> {});

    /** Holds for this thread until {@link #unwatch}. */
    public static void watch(Consumer<Socket> watcher) {
        WATCHER.set(watcher);
    }

    public static void unwatch() {
        WATCHER.remove();
    }

    /** Shows the watcher a socket, such as a TLS socket that was made elsewhere. */
    public static <S extends Socket> S shown(S socket) {
        WATCHER.get().accept(socket);
        return socket;
    }

    @Override
    public Socket createSocket() {
        return shown(new Socket());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return shown(new Socket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return shown(new Socket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return shown(new Socket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return shown(new Socket(host, port, local, localPort));
    }
}
