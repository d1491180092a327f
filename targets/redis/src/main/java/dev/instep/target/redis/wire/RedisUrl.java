package dev.instep.target.redis.wire;

import dev.instep.spi.Endpoint;
import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Tls;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a target's URL says.
 *
 * @param hosts the primary, the sentinels or some of the cluster's nodes, each with its port
 * @param service the name under which the sentinels know the primary; empty without Sentinel
 */
public record RedisUrl(Kind kind, List<Host> hosts, String service, Access server, Access sentinel) {
    private static final String TIMEOUT = "timeout";
    private static final String SENTINEL_USER = "sentinel_user";
    private static final String SENTINEL_PASSWORD = "sentinel_password";
    private static final int SENTINEL_TIMEOUT_MS = 3000;

    public enum Kind {
        SINGLE,
        SENTINEL,
        CLUSTER
    }

    /** How to connect to a server and log in. */
    public record Access(
            @Nullable String user,
            @Nullable String password,
            int database,
            @Nullable SSLContext tls,
            int timeoutMs) {
        @Override
        public String toString() {
            return user == null ? "default" : user;
        }
    }

    public static RedisUrl of(Endpoint url) {
        Kind kind = url.scheme().endsWith("-sentinel")
                ? Kind.SENTINEL
                : url.scheme().endsWith("-cluster") ? Kind.CLUSTER : Kind.SINGLE;
        refuseUnknownOptions(url, kind);
        if (url.user() != null && url.password() == null) {
            throw new RefusedException(
                    "The URL " + url + " has one word before its '@', which may be a user or a password.",
                    "Write it as :password@host, user:password@host or user:@host.");
        }
        if (kind == Kind.SINGLE && url.hosts().size() > 1) {
            throw new RefusedException(
                    "The URL " + url + " names several hosts.",
                    "Name one, or use redis-sentinel:// or redis-cluster://.");
        }
        String service = "";
        String database = url.path();
        if (kind == Kind.SENTINEL) {
            String[] parts = url.path().split("/", 2);
            service = parts[0];
            database = parts.length > 1 ? parts[1] : "";
            if (service.isEmpty()) {
                throw new RefusedException(
                        "The URL " + url + " lacks the name under which the sentinels know the primary.",
                        "Write it as redis-sentinel://host:26379/NAME.");
            }
        }
        SSLContext tls = tls(url);
        int timeoutMs = timeoutMs(url);
        return new RedisUrl(
                kind,
                url.hosts().stream()
                        .map(host -> new Host(host.name(), host.portOr(kind == Kind.SENTINEL ? 26379 : 6379)))
                        .toList(),
                service,
                new Access(url.user(), url.password(), database(url, kind, database), tls, timeoutMs),
                new Access(
                        url.options().get(SENTINEL_USER),
                        url.options().get(SENTINEL_PASSWORD),
                        0,
                        tls,
                        Math.min(timeoutMs, SENTINEL_TIMEOUT_MS)));
    }

    /** The same, with less patience for the servers that hold the keys. */
    public RedisUrl waitingAtMost(int ms) {
        Access hasty =
                new Access(server.user, server.password, server.database, server.tls, Math.min(ms, server.timeoutMs));
        return new RedisUrl(kind, hosts, service, hasty, sentinel);
    }

    private static void refuseUnknownOptions(Endpoint url, Kind kind) {
        List<String> known = new ArrayList<>(List.of(Tls.ENABLE, Tls.AUTHORITY, TIMEOUT));
        if (kind == Kind.SENTINEL) {
            known.addAll(List.of(SENTINEL_USER, SENTINEL_PASSWORD));
        }
        for (String option : url.options().keySet()) {
            if (!known.contains(option)) {
                throw new RefusedException(
                        "The URL " + url + " has the unknown option '" + option + "'.",
                        "Use only " + String.join(", ", known) + ".");
            }
        }
    }

    private static @Nullable SSLContext tls(Endpoint url) {
        boolean byScheme = url.scheme().startsWith("rediss");
        boolean byOption = Tls.wanted(url);
        if (byScheme && !byOption && url.options().containsKey(Tls.ENABLE)) {
            throw new RefusedException(
                    "The URL " + url + " asks for TLS by its scheme, and has tls=false.", "Remove one of the two.");
        }
        return byScheme || byOption ? Tls.context(url) : null;
    }

    private static int timeoutMs(Endpoint url) {
        String seconds = url.options().getOrDefault(TIMEOUT, "10");
        if (!seconds.matches("[1-9][0-9]{0,2}")) {
            throw new RefusedException(
                    "The URL " + url + " has timeout=" + seconds + ".", "Give whole seconds, from 1 to 999.");
        }
        return Integer.parseInt(seconds) * 1000;
    }

    private static int database(Endpoint url, Kind kind, String text) {
        if (!text.matches("[0-9]{0,9}")) {
            throw new RefusedException(
                    "The URL " + url + " has '" + text + "' in place of a database number.",
                    "Give a number, such as /0, or none.");
        }
        int database = text.isEmpty() ? 0 : Integer.parseInt(text);
        if (kind == Kind.CLUSTER && database != 0) {
            throw new RefusedException(
                    "The URL " + url + " names database " + database + " of a cluster.", "Leave the number out.");
        }
        return database;
    }
}
