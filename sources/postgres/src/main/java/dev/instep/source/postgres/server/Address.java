package dev.instep.source.postgres.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.WatchedSockets;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Tls;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * A checked {@code postgres://} URL.
 *
 * @param schema where a table is looked for whose name has no schema
 * @param tls the authorities to trust; null for a plain connection
 * @param driverOptions the URL's options that the driver takes as they are
 */
public record Address(
        Endpoint endpoint,
        String schema,
        @Nullable SSLContext tls,
        int queryTimeoutMs,
        Map<String, String> driverOptions) {
    private static final int USUAL_PORT = 5432;
    private static final Set<String> OWN_OPTIONS =
            Set.of(Tls.ENABLE, Tls.AUTHORITY, "ssl", "sslmode", "sslrootcert", "currentSchema", "socketTimeout");

    /** The others would change how values are sent, or how the log's socket is reached. */
    private static final Set<String> DRIVER_OPTIONS = Set.of(
            "user",
            "password",
            "connectTimeout",
            "tcpKeepAlive",
            "options",
            "channelBinding",
            "sslNegotiation",
            "receiveBufferSize",
            "sendBufferSize",
            "kerberosServerName",
            "jaasApplicationName",
            "jaasLogin",
            "gsslib",
            "ApplicationName");

    /** The spellings of libpq. */
    private static final Map<String, String> ALIASES = Map.of(
            "connect_timeout", "connectTimeout",
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding");

    public static Address of(Endpoint endpoint) {
        if (endpoint.hosts().size() != 1 || endpoint.path().isEmpty()) {
            throw new RefusedException(
                    "The URL " + endpoint + " names " + (endpoint.path().isEmpty() ? "no database." : "several hosts."),
                    "Write it as postgres://user:password@host:5432/database, with the primary's address.");
        }
        Map<String, String> passed = new HashMap<>();
        endpoint.options().forEach((given, value) -> {
            String name = ALIASES.getOrDefault(given, given);
            if (DRIVER_OPTIONS.contains(name)) {
                passed.put(name, value);
            } else if (!OWN_OPTIONS.contains(name)) {
                throw new RefusedException(
                        "The URL " + endpoint + " has the option '" + given + "', which Instep does not take.",
                        Stream.concat(OWN_OPTIONS.stream(), DRIVER_OPTIONS.stream())
                                .sorted(String.CASE_INSENSITIVE_ORDER)
                                .collect(joining(", ", "Remove it, or use one of: ", ".")));
            }
        });
        String seconds = endpoint.options().getOrDefault("socketTimeout", "60");
        if (!seconds.matches("[1-9]\\d{0,5}")) {
            throw new RefusedException(
                    "The URL " + endpoint + " has socketTimeout=" + seconds + ".", "Give seconds, from 1 to 999999.");
        }
        return new Address(
                endpoint,
                endpoint.options().getOrDefault("currentSchema", "public"),
                tls(endpoint),
                Integer.parseInt(seconds) * 1000,
                passed);
    }

    public String database() {
        return endpoint.path();
    }

    String jdbcUrl() {
        Endpoint.Host host = endpoint.hosts().get(0);
        return "jdbc:postgresql://" + new Endpoint.Host(host.name(), host.portOr(USUAL_PORT)) + "/"
                + URLEncoder.encode(database(), UTF_8);
    }

    Properties properties(boolean replication) {
        Properties properties = new Properties();
        PGProperty.APPLICATION_NAME.set(properties, "instep");
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        properties.putAll(driverOptions);
        if (endpoint.user() != null) {
            PGProperty.USER.set(properties, endpoint.user());
        }
        if (endpoint.password() != null) {
            PGProperty.PASSWORD.set(properties, endpoint.password());
        }
        PGProperty.SOCKET_TIMEOUT.set(properties, ConnectionPool.USUAL_TIMEOUT_MS / 1000);
        PGProperty.LOGIN_TIMEOUT.set(properties, 0);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
        PGProperty.BINARY_TRANSFER.set(properties, false);
        PGProperty.PREPARE_THRESHOLD.set(properties, 2);
        PGProperty.GSS_ENC_MODE.set(properties, "disable");
        PGProperty.SSL_MODE.set(properties, tls == null ? "disable" : "verify-full");
        PGProperty.SOCKET_FACTORY.set(properties, WatchedSockets.class.getName());
        PGProperty.SSL_FACTORY.set(properties, SocketHooks.Secure.class.getName());
        if (replication) {
            PGProperty.REPLICATION.set(properties, "database");
            PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
        }
        return properties;
    }

    /** However TLS is asked for, the certificate and the host name are verified. */
    private static @Nullable SSLContext tls(Endpoint endpoint) {
        Map<String, String> options = new HashMap<>(endpoint.options());
        String mode = options.getOrDefault("sslmode", "disable");
        if (!mode.matches("disable|require|verify-ca|verify-full")) {
            throw new RefusedException(
                    "The URL " + endpoint + " has sslmode=" + mode + ", which leaves open whether the link is safe.",
                    "Write tls=true, or leave sslmode out for a plain connection.");
        }
        if (!mode.equals("disable") || options.containsKey("ssl")) {
            options.putIfAbsent(Tls.ENABLE, mode.equals("disable") ? options.get("ssl") : "true");
        }
        if (options.containsKey("sslrootcert") && !"system".equals(options.get("sslrootcert"))) {
            options.putIfAbsent(Tls.AUTHORITY, options.get("sslrootcert"));
        }
        Endpoint asked = new Endpoint(
                endpoint.scheme(),
                endpoint.user(),
                null,
                endpoint.hosts(),
                endpoint.path(),
                options,
                endpoint.folder());
        return Tls.wanted(asked) ? Tls.context(asked) : null;
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
