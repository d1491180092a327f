package dev.instep.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Takes Microsoft's driver's place in {@link DriverManager}, and hands it every host but its own. */
final class StandInDriver implements Driver {
    static final String HOST = "stand-in.invalid";
    private static final Map<String, StandIn> DATABASES = new ConcurrentHashMap<>();
    private static final Driver MICROSOFT = install();

    private static Driver install() {
        try {
            Driver real = DriverManager.getDriver("jdbc:sqlserver://");
            DriverManager.deregisterDriver(real);
            DriverManager.registerDriver(new StandInDriver());
            return real;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static void serve(String name, StandIn database) {
        DATABASES.put(name, database);
    }

    static void forget(String name) {
        DATABASES.remove(name);
    }

    static Connection connectToH2(String name) {
        try {
            return new org.h2.Driver()
                    .connect(
                            "jdbc:h2:mem:" + name + ";MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE"
                                    + ";CASE_INSENSITIVE_IDENTIFIERS=TRUE;TIME ZONE=UTC;OPTIMIZE_REUSE_RESULTS=FALSE",
                            new Properties());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Connection connect(String url, Properties options) throws SQLException {
        if (!acceptsURL(url) || !HOST.equals(options.getProperty("serverName"))) {
            return MICROSOFT.connect(url, options);
        }
        // The real driver ignores an option that it does not know, and so would hide a misspelt one.
        assertThat(Stream.of(MICROSOFT.getPropertyInfo(url, options)).map(each -> each.name))
                .containsAll(options.stringPropertyNames());
        if (!StandIn.PASSWORD.equals(options.getProperty("password"))) {
            throw new SQLException("Login failed for user 'instep'.", "S0001", 18456);
        }
        StandIn database = DATABASES.get(options.getProperty("databaseName"));
        if (database == null) {
            throw new SQLException("Cannot open the database requested by the login.", "S0001", 4060);
        }
        return new Session(database, Integer.parseInt(options.getProperty("socketTimeout", "0"))).connection();
    }

    @Override
    public boolean acceptsURL(String url) throws SQLException {
        return MICROSOFT.acceptsURL(url);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties options) throws SQLException {
        return MICROSOFT.getPropertyInfo(url, options);
    }

    @Override
    public int getMajorVersion() {
        return MICROSOFT.getMajorVersion();
    }

    @Override
    public int getMinorVersion() {
        return MICROSOFT.getMinorVersion();
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
