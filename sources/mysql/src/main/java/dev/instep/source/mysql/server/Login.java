package dev.instep.source.mysql.server;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.WatchedSockets;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** Opens sessions whose answers do not depend on the server's defaults, and says what a failure means. */
final class Login {
    // Results come in each column's own character set, as in the log, so that one decoder serves both.
    private static final String SESSION = "SET character_set_results = NULL, time_zone = '+00:00',"
            + " sql_mode = 'ALLOW_INVALID_DATES', sql_select_limit = 18446744073709551615, sql_big_selects = 1,"
            + " sql_auto_is_null = 0, sql_quote_show_create = 1, lock_wait_timeout = 8, autocommit = 1,"
            // Else a long list of keys is planned by statistics, and stale ones make that a scan of the table.
            + " eq_range_index_dive_limit = 0";
    private static final Set<Integer> BAD_ACCOUNT = Set.of(1045, 1130, 1251, 1698, 1820, 1862, 3118, 4151);
    private static final Set<Integer> BAD_DATABASE = Set.of(1044, 1049, 1102);
    private static final Pattern ACCOUNT = Pattern.compile("'[^']*'@'[^']*'");
    private static final int TLS_REQUIRED = 3159;
    private static final int PLUGIN_NOT_LOADED = 1524;

    static {
        // The driver would print each error that it throws, the expected ones too.
        System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
    }

    private final Address address;

    Login(Address address) {
        this.address = address;
    }

    Connection connect(Consumer<Socket> watcher) throws SQLException {
        Properties options = new Properties();
        options.putAll(address.driverOptions());
        options.put("database", address.database());
        options.put("socketFactory", WatchedSockets.class.getName());
        options.put("tlsSocketType", SocketHooks.TLS_PLUGIN);
        options.put("socketTimeout", Integer.toString(ConnectionPool.USUAL_TIMEOUT_MS));
        options.put("allowLocalInfile", "false");
        options.put("permitRedirect", "false");
        options.put("transactionIsolation", "READ-COMMITTED");
        options.put("initSql", SESSION);
        Configuration configuration;
        try {
            configuration = Configuration.parse(
                    "jdbc:mariadb://" + address.endpoint().hosts().get(0) + "/", options);
        } catch (SQLException | IllegalArgumentException e) {
            throw new RefusedException(
                    "The URL " + address + " has a wrong option: " + reason(e), "Correct or remove that option.");
        }
        WatchedSockets.watch(watcher);
        try {
            return Driver.connect(configuration);
        } finally {
            WatchedSockets.unwatch();
        }
    }

    /** The account as the server names it in a refusal, which has the host that a grant needs. */
    private String account(String reason) {
        Matcher named = ACCOUNT.matcher(reason);
        return named.find()
                ? named.group()
                : Server.quote(String.valueOf(address.endpoint().user()));
    }

    RuntimeException failure(SQLException error) {
        int code = error.getErrorCode();
        String reason = reason(error);
        if (code == TLS_REQUIRED) {
            return new RefusedException(
                    address + " takes only TLS connections.", "Add tls=true or tls_ca=FILE to the URL.");
        }
        // The server answers an unknown user as if it had a random plug-in, which may be one that is not loaded.
        if (BAD_ACCOUNT.contains(code) || code == PLUGIN_NOT_LOADED || "28000".equals(error.getSQLState())) {
            return new RefusedException(
                    address + " refused the log-in: " + reason,
                    "Correct the user and password in the URL, and add tls=true if the account requires TLS.");
        }
        if (BAD_DATABASE.contains(code)) {
            return new RefusedException(
                    "The database '" + address.database() + "' cannot be used: " + reason,
                    "Correct its name in the URL, or run: GRANT SELECT ON " + Server.quote(address.database())
                            + ".* TO " + account(reason) + ";");
        }
        if (Server.isDenied(error)) {
            return new RefusedException(
                    address + " lacks a privilege: " + reason,
                    "Grant it SELECT on the tables, and REPLICATION SLAVE and REPLICATION CLIENT on *.*.");
        }
        if (isTlsFault(error)) {
            return new RefusedException(
                    "TLS to " + address + " failed: " + reason,
                    "Turn TLS on at the server, point tls_ca at the authority that signed its certificate,"
                            + " and use a host name that the certificate holds.");
        }
        if (reason.contains("RSA public key")) {
            return new RefusedException(
                    address + " cannot be sent the password safely: " + reason,
                    "Add tls=true to the URL, or remove allowPublicKeyRetrieval=false.");
        }
        return new UnavailableException(address + " is unavailable: " + reason);
    }

    /** A link that breaks during the handshake is no fault of the certificate's. */
    private static boolean isTlsFault(SQLException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof GeneralSecurityException
                    || (cause instanceof SSLException && message.contains("fatal alert"))
                    || message.contains("SSL hostname verification failed")
                    || message.contains("ssl not enabled in the server")
                    || message.contains("keyStore")
                    || message.contains("trustStore")) {
                return true;
            }
        }
        return false;
    }

    private String reason(Exception error) {
        String reason = String.valueOf(error.getMessage())
                .replaceAll("\\(conn=-?\\d+\\) ", "")
                .replaceAll("\\s+", " ")
                .strip();
        for (Map.Entry<String, String> option : address.driverOptions().entrySet()) {
            if (option.getKey().endsWith("assword") && !option.getValue().isEmpty()) {
                reason = reason.replaceAll("(?<!\\w)" + Pattern.quote(option.getValue()) + "(?!\\w)", "***");
            }
        }
        return reason.endsWith(".") ? reason : reason + ".";
    }
}
