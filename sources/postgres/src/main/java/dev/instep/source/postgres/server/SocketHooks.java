package dev.instep.source.postgres.server;

import static java.util.Objects.requireNonNull;

import dev.instep.source.jdbc.WatchedSockets;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.postgresql.Driver;
import org.postgresql.ssl.WrappedFactory;

/**
 * Gives the driver its TLS authorities, and shows the caller the sockets that it logs in on. The driver makes its
 * factories by class name, on the connecting thread, so that is where they find the address.
 */
public final class SocketHooks {
    private static final ThreadLocal<Address> ADDRESS = new ThreadLocal<>();

    private SocketHooks() {}

    static Connection connect(Address address, boolean replication, Consumer<Socket> watcher) throws SQLException {
        ADDRESS.set(address);
        WatchedSockets.watch(watcher);
        try {
            return requireNonNull(new Driver().connect(address.jdbcUrl(), address.properties(replication)));
        } finally {
            WatchedSockets.unwatch();
            ADDRESS.remove();
        }
    }

    /** Lays TLS over the TCP sockets. */
    public static final class Secure extends WrappedFactory {
        public Secure() {
            factory = requireNonNull(requireNonNull(ADDRESS.get()).tls()).getSocketFactory();
        }

        @Override
        public Socket createSocket(Socket socket, String host, int port, boolean autoClose) throws IOException {
            return WatchedSockets.shown(super.createSocket(socket, host, port, autoClose));
        }
    }
}
