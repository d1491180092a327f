package dev.instep.source.mysql.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Shows the connecting thread each socket that the driver makes. The log is read from the socket of a driver's
 * connection, so it has the same log-in and TLS as queries. The driver makes these classes by name.
 */
public final class SocketHooks {
    static final String TLS_PLUGIN = "INSTEP";
    static final ThreadLocal<Consumer<Socket>> WATCHER = ThreadLocal.withInitial(() -> socket -> {});

    private SocketHooks() {}

    private static <S extends Socket> S shown(S socket) {
        WATCHER.get().accept(socket);
        return socket;
    }

    /** Makes the TCP socket. The driver asks only for an unconnected one. */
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

    /** Makes the TLS socket on top of it. */
    public static final class Secure extends DefaultTlsSocketPlugin {
        @Override
        public String type() {
            return TLS_PLUGIN;
        }

        @Override
        public SSLSocket createSocket(Socket socket, SSLSocketFactory factory) throws IOException {
            return shown(super.createSocket(socket, factory));
        }

        @Override
        public SSLSocketFactory getSocketFactory(Configuration options, ExceptionFactory errors, HostAddress host)
                throws SQLException {
            return TlsSocketPlugin.newSslSocketFactory(
                    getKeyManager(options, errors), getTrustManager(options, errors, host), errors);
        }

        /** Without an authority the driver would go on past an unknown certificate; the JVM's authorities decide. */
        @Override
        public TrustManager[] getTrustManager(Configuration options, ExceptionFactory errors, HostAddress host)
                throws SQLException {
            if (options.serverSslCert() != null || options.trustStore() != null) {
                return super.getTrustManager(options, errors, host);
            }
            try {
                TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                trust.init((KeyStore) null);
                return trust.getTrustManagers();
            } catch (GeneralSecurityException e) {
                throw new SQLException("The JVM's certificate authorities cannot be read", e);
            }
        }
    }
}
