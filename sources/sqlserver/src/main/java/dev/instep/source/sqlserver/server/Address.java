package dev.instep.source.sqlserver.server;

import static java.util.stream.Collectors.joining;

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
import java.util.stream.Stream;

/**
 * A checked URL.
 *
 * @param pollMs the pause between two polls of an idle database
 * @param queryTimeoutMs how long the server may be silent over a query of a table's rows
 */
public record Address(Endpoint endpoint, Map<String, String> driverOptions, int pollMs, int queryTimeoutMs) {
    private static final int USUAL_PORT = 1433;
    private static final String POLL = "poll_ms";
    private static final String TIMEOUT = "socketTimeout";
    private static final String LOGIN_TIMEOUT = "loginTimeout";
    private static final String ENCRYPT = "encrypt";
    private static final String TRUST_ANY = "trustServerCertificate";
    private static final String INSTANCE = "instanceName";
    private static final List<String> OWN = List.of(Tls.ENABLE, Tls.AUTHORITY, POLL, TIMEOUT);
    private static final List<String> FILES = List.of("trustStore", "serverCertificate");
    private static final List<String> PASSED_ON = List.of(
            "user",
            "password",
            ENCRYPT,
            TRUST_ANY,
            "hostNameInCertificate",
            "trustStorePassword",
            "trustStoreType",
            INSTANCE,
            LOGIN_TIMEOUT,
            "multiSubnetFailover",
            "applicationName",
            "packetSize",
            "integratedSecurity",
            "authenticationScheme",
            "domain",
            "realm",
            "serverSpn");

    public static Address of(Endpoint endpoint) {
        if (endpoint.hosts().size() != 1 || endpoint.path().isEmpty()) {
            throw refused(
                    endpoint,
                    endpoint.path().isEmpty() ? "names no database" : "names several hosts",
                    "Write it as sqlserver://user:password@host:1433/database.");
        }
        Map<String, String> driver = new HashMap<>();
        driver.put("applicationName", "Instep");
        if (endpoint.user() != null) {
            driver.put("user", endpoint.user());
        }
        if (endpoint.password() != null) {
            driver.put("password", endpoint.password());
        }
        endpoint.options().forEach((name, value) -> {
            if (PASSED_ON.contains(name)) {
                driver.put(name, value);
            } else if (FILES.contains(name)) {
                driver.put(name, readable(endpoint, name));
            } else if (!OWN.contains(name)) {
                throw refused(
                        endpoint,
                        "has the unknown option '" + name + "'",
                        Stream.of(OWN, FILES, PASSED_ON)
                                .flatMap(List::stream)
                                .collect(joining(", ", "Remove it, or use one of ", ".")));
            }
        });
        Endpoint.Host host = endpoint.hosts().get(0);
        driver.put("serverName", host.name());
        if (host.port() != 0 || !driver.containsKey(INSTANCE)) {
            driver.put("portNumber", Integer.toString(host.portOr(USUAL_PORT)));
        }
        driver.put("databaseName", endpoint.path());
        driver.put(ENCRYPT, encryption(endpoint));
        driver.put(LOGIN_TIMEOUT, Integer.toString(number(endpoint, LOGIN_TIMEOUT, 3600, 10)));
        driver.put(TIMEOUT, Integer.toString(ConnectionPool.USUAL_TIMEOUT_MS));
        // The engine reconnects, so that it notices a restore or a failover.
        driver.put("connectRetryCount", "0");
        // A wait for a schema lock ends with its own error before it looks like a dead link.
        driver.put("lockTimeout", Integer.toString(ConnectionPool.USUAL_TIMEOUT_MS * 4 / 5));
        driver.put("responseBuffering", "adaptive");
        return new Address(
                endpoint,
                Map.copyOf(driver),
                number(endpoint, POLL, 1000, 100),
                number(endpoint, TIMEOUT, Integer.MAX_VALUE, 60_000));
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }

    /** TLS is on and verified unless the URL says otherwise, and a URL that says both is refused. */
    private static String encryption(Endpoint endpoint) {
        boolean verified = Tls.wanted(endpoint);
        boolean off = !verified && endpoint.options().containsKey(Tls.ENABLE);
        String encrypt = choice(
                endpoint,
                ENCRYPT,
                off ? List.of("false") : verified ? List.of("true", "strict") : List.of("true", "strict", "false"));
        choice(endpoint, TRUST_ANY, verified ? List.of("false") : List.of("false", "true"));
        if (endpoint.options().containsKey(Tls.AUTHORITY)) {
            if (FILES.stream().anyMatch(endpoint.options()::containsKey)) {
                throw refused(endpoint, "has both tls_ca and " + String.join(" or ", FILES), "Keep one of them.");
            }
            Tls.context(endpoint);
        }
        return encrypt;
    }

    /** The option's value, or the first of those allowed. */
    private static String choice(Endpoint endpoint, String option, List<String> allowed) {
        String value = endpoint.options().getOrDefault(option, allowed.get(0)).toLowerCase(Locale.ROOT);
        if (!allowed.contains(value)) {
            throw refused(
                    endpoint,
                    "has " + option + "=" + value,
                    "With its other options, that can be " + String.join(" or ", allowed) + ".");
        }
        return value;
    }

    private static String readable(Endpoint endpoint, String option) {
        Path file = endpoint.file(option).orElseThrow().toAbsolutePath();
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw refused(endpoint, "names the unreadable file " + file, "Point " + option + " at a readable one.");
        }
        return file.toString();
    }

    private static int number(Endpoint endpoint, String option, int max, int usual) {
        String value = endpoint.options().getOrDefault(option, Integer.toString(usual));
        if (!value.matches("[1-9][0-9]{0,9}") || Long.parseLong(value) > max) {
            throw refused(endpoint, "has " + option + "=" + value, "Give a whole number from 1 to " + max + ".");
        }
        return Integer.parseInt(value);
    }

    private static RefusedException refused(Endpoint endpoint, String fault, String cure) {
        return new RefusedException("The URL " + endpoint + " " + fault + ".", cure);
    }
}
