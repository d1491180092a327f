package dev.instep.source.mysql.server;

import dev.instep.source.jdbc.WatchedSockets;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.SQLException;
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
 * Shows the connecting thread each TLS socket that the driver makes. The log is read from the socket of a driver's
 * connection, so it has the same log-in and TLS as queries. The driver makes its plugin by name.
 */
public final class SocketHooks {
    static final String TLS_PLUGIN = "INSTEP";

    private SocketHooks() {}

    /** Makes the TLS socket on top of the TCP socket. */
    public static final class Secure extends DefaultTlsSocketPlugin {
        @Override
        public String type() {
            return TLS_PLUGIN;
        }

        @Override
        public SSLSocket createSocket(Socket socket, SSLSocketFactory factory) throws IOException {
            return WatchedSockets.shown(super.createSocket(socket, factory));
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
