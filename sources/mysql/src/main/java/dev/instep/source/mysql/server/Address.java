package dev.instep.source.mysql.server;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Tls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A checked URL. Queries and the log connect through the same driver with the same options.
 *
 * @param replicaId the id under which the log is read; 0 for a random one
 * @param queryTimeoutMs how long the server may be silent over a scan or a read
 */
public record Address(Endpoint endpoint, Map<String, String> driverOptions, long replicaId, int queryTimeoutMs) {
    private static final String REPLICA_ID = "server_id";
    private static final String TIMEOUT = "socketTimeout";
    private static final List<String> TLS_SWITCHES =
            List.of("sslMode", "ssl-mode", "ssl", "useSSL", "useSsl", "requireSSL");
    private static final List<String> TLS_OFF = List.of("false", "0", "disable", "disabled");
    private static final List<String> TLS_ON =
            List.of("true", "1", "trust", "preferred", "required", "verify-ca", "verify-full", "verify-identity");
    private static final List<String> TLS_FILES = List.of("serverSslCert", "trustStore", "keyStore");
    private static final List<String> PASSED_ON = List.of(
            "user",
            "password",
            "connectTimeout",
            "tcpKeepAlive",
            "tcpKeepIdle",
            "tcpKeepCount",
            "tcpKeepInterval",
            "localSocketAddress",
            "connectionAttributes",
            "restrictedAuth",
            "allowPublicKeyRetrieval",
            "trustStorePassword",
            "trustStoreType",
            "keyStorePassword",
            "keyStoreType",
            "keyPassword",
            "enabledSslProtocolSuites",
            "enabledSslCipherSuites");

    /** Found in applications' URLs, and without effect here: values have one rendering, and nothing is written. */
    private static final List<String> IGNORED = List.of(
            "characterEncoding",
            "charset",
            "useUnicode",
            "serverTimezone",
            "connectionTimeZone",
            "timezone",
            "zeroDateTimeBehavior",
            "tinyInt1isBit",
            "autoReconnect",
            "rewriteBatchedStatements",
            "cachePrepStmts",
            "useServerPrepStmts");

    public static Address of(Endpoint endpoint) {
        if (endpoint.hosts().size() != 1 || endpoint.path().isEmpty()) {
            throw new RefusedException(
                    "The URL " + endpoint
                            + (endpoint.path().isEmpty() ? " names no database." : " names several hosts."),
                    "Write it as mysql://user:password@host:3306/database.");
        }
        Map<String, String> driver = new HashMap<>();
        driver.put("connectTimeout", Integer.toString(ConnectionPool.USUAL_TIMEOUT_MS));
        driver.put("allowPublicKeyRetrieval", "true");
        if (endpoint.user() != null) {
            driver.put("user", endpoint.user());
        }
        if (endpoint.password() != null) {
            driver.put("password", endpoint.password());
        }
        endpoint.options().forEach((name, value) -> {
            if (PASSED_ON.contains(name)) {
                driver.put(name, value);
            } else if (TLS_FILES.contains(name) || name.equals("serverRsaPublicKeyFile")) {
                driver.put(name, readable(endpoint, name));
            } else if (!IGNORED.contains(name)
                    && !TLS_SWITCHES.contains(name)
                    && !List.of(Tls.ENABLE, Tls.AUTHORITY, REPLICA_ID, TIMEOUT).contains(name)) {
                throw new RefusedException(
                        "The URL " + endpoint + " has the unknown option '" + name + "'.",
                        "Remove it, or use one of tls, tls_ca, server_id, sslMode, socketTimeout, "
                                + String.join(", ", TLS_FILES) + ", " + String.join(", ", PASSED_ON) + ".");
            }
        });
        if (wantsTls(endpoint)) {
            driver.put("sslMode", "verify-full");
            if (endpoint.file(Tls.AUTHORITY).isPresent()) {
                driver.put("serverSslCert", readable(endpoint, Tls.AUTHORITY));
            }
        }
        driver.put("connectTimeout", Long.toString(number(endpoint, "connectTimeout", Integer.MAX_VALUE, 10_000)));
        return new Address(endpoint, Map.copyOf(driver), number(endpoint, REPLICA_ID, 0xFFFF_FFFFL, 0), (int)
                number(endpoint, TIMEOUT, Integer.MAX_VALUE, 30_000));
    }

    public String database() {
        return endpoint.path();
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }

    private static boolean wantsTls(Endpoint endpoint) {
        boolean wanted = Tls.wanted(endpoint) || TLS_FILES.stream().anyMatch(endpoint.options()::containsKey);
        for (String name : TLS_SWITCHES) {
            String value = endpoint.options().getOrDefault(name, "false");
            String spelling = value.toLowerCase(Locale.ROOT).replace('_', '-');
            if (!TLS_ON.contains(spelling) && !TLS_OFF.contains(spelling)) {
                throw new RefusedException(
                        "The URL " + endpoint + " has " + name + "=" + value + ".", "Write tls=true, or remove it.");
            }
            wanted |= TLS_ON.contains(spelling);
        }
        return wanted;
    }

    private static String readable(Endpoint endpoint, String option) {
        Path file = endpoint.file(option).orElseThrow().toAbsolutePath();
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new RefusedException(
                    "The file " + file + " cannot be read.", "Point " + option + " at a readable file.");
        }
        return file.toString();
    }

    private static long number(Endpoint endpoint, String option, long max, long usual) {
        String value = endpoint.options().get(option);
        if (value == null) {
            return usual;
        }
        if (!value.matches("[1-9][0-9]{0,9}") || Long.parseLong(value) > max) {
            throw new RefusedException(
                    "The URL " + endpoint + " has " + option + "=" + value + ".",
                    "Give a whole number from 1 to " + max + ".");
        }
        return Long.parseLong(value);
    }
}
