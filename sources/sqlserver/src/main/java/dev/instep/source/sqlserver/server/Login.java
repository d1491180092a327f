package dev.instep.source.sqlserver.server;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/**
 * Opens connections. They stay in autocommit mode: the driver's other mode is {@code IMPLICIT_TRANSACTIONS}, in which a
 * query without a table starts no transaction.
 *
 * @param snapshots read under snapshot isolation, which takes no row locks
 */
record Login(Address address, boolean snapshots) implements ConnectionPool.Connector {
    /** Guards nothing, as the store holds only public certificates. */
    private static final String STORE_PASSWORD = "public";

    @Override
    public Connection connect() throws SQLException {
        Properties options = new Properties();
        options.putAll(address.driverOptions());
        Optional<Path> authority = address.endpoint().file(Tls.AUTHORITY);
        Connection connection = authority.isPresent() ? openTrusting(authority.get(), options) : open(options);
        try {
            if (snapshots) {
                Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
            }
            return connection;
        } catch (SQLException e) {
            ConnectionPool.discard(connection);
            throw e;
        }
    }

    @Override
    public RuntimeException failure(SQLException error) {
        return Failures.of(error, address);
    }

    private static Connection open(Properties options) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlserver://", options);
    }

    /** The driver checks the host name only with a key store on disk, not with a trust manager that it is given. */
    private static Connection openTrusting(Path authority, Properties options) throws SQLException {
        try {
            Path store = Files.createTempFile("instep-authority", ".p12");
            try {
                var authorities = Tls.authorities(authority);
                try (OutputStream out = Files.newOutputStream(store)) {
                    authorities.store(out, STORE_PASSWORD.toCharArray());
                }
                options.setProperty("trustStore", store.toString());
                options.setProperty("trustStoreType", authorities.getType());
                options.setProperty("trustStorePassword", STORE_PASSWORD);
                return open(options);
            } finally {
                Files.deleteIfExists(store);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new RefusedException(
                    "The certificate authority " + authority + " cannot be copied for the driver (" + e + ").",
                    "Make the temporary folder writable, or use trustStore in place of tls_ca.");
        }
    }
}
