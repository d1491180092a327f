package dev.instep.source.postgres.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.postgresql.Driver;
import org.postgresql.ssl.WrappedFactory;

/**
 * Gives the driver its TLS authorities, and shows the caller the sockets that it logs in on. The driver makes its
 * factories by class name, on the connecting thread, so that is where they find their orders.
 */
public final class SocketHooks {
    private static final ThreadLocal<Orders> ORDERS = new ThreadLocal<>();

    private record Orders(Address address, Consumer<Socket> watcher) {}

    private SocketHooks() {}

    static Connection connect(Address address, boolean replication, Consumer<Socket> watcher) throws SQLException {
        ORDERS.set(new Orders(address, watcher));
        try {
            return requireNonNull(new Driver().connect(address.jdbcUrl(), address.properties(replication)));
        } finally {
            ORDERS.remove();
        }
    }

    private static Socket shown(Socket socket) {
        Orders orders = ORDERS.get();
        if (orders != null) {
            orders.watcher().accept(socket);
        }
        return socket;
    }

    /** Makes TCP sockets. */
    public static final class Plain extends SocketFactory {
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

    /** Lays TLS over them. */
    public static final class Secure extends WrappedFactory {
        public Secure() {
            factory =
                    requireNonNull(requireNonNull(ORDERS.get()).address().tls()).getSocketFactory();
        }

        @Override
        public Socket createSocket(Socket socket, String host, int port, boolean autoClose) throws IOException {
            return shown(super.createSocket(socket, host, port, autoClose));
        }
    }
}
