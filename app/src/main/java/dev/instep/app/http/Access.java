package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.RefusedException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who may be answered. Thread-safe. */
public final class Access {
    public static final String TOKEN_VARIABLE = "INSTEP_TOKEN";

    private static final Pattern LOCAL_HOST = Pattern.compile("(?i)localhost\\.?|127(?:\\.\\d{1,3}){3}|\\[::1]");
    private static final String BEARER = "Bearer ";

    private final boolean loopback;
    private final String listenHost;
    private final byte @Nullable [] token;
    /** Nearly every request names the same host. */
    private volatile String lastAllowedHost = "localhost";

    private Access(boolean loopback, String listenHost, @Nullable String token) {
        this.loopback = loopback;
        this.listenHost = listenHost;
        this.token = token == null ? null : token.getBytes(UTF_8);
    }

    /** Refuses to be reachable from other machines without a token. */
    public static Access of(InetSocketAddress address, @Nullable String variable) {
        String token = variable == null || variable.isBlank() ? null : variable.strip();
        boolean loopback = address.getAddress().isLoopbackAddress();
        if (!loopback && token == null) {
            throw new RefusedException(
                    "Other machines can reach " + address.getHostString() + ", and " + TOKEN_VARIABLE + " is not set.",
                    "Set it to a long random text, which clients send as a bearer token, or listen on 127.0.0.1.");
        }
        return new Access(loopback, address.getHostString(), token);
    }

    /** Null if the request may be answered. */
    @Nullable
    Reply refusal(Router.Headers headers, String path, boolean needsNoToken) {
        String host = headers.get("host");
        if (!allowsHost(host)) {
            return Reply.problem(
                    403, "forbidden", "The Host header does not name this machine. Use localhost or 127.0.0.1.");
        }
        if (isFromAnotherOrigin(headers, host, path)) {
            return Reply.problem(
                    403, "forbidden", "A page of another origin may not use the API. Call it from your server.");
        }
        if (!needsNoToken && token != null && !bears(headers.get("authorization"), token)) {
            return Reply.problem(401, "unauthorized", "Send " + TOKEN_VARIABLE + " as a bearer token.");
        }
        return null;
    }

    /** A web page can point a name of its own at 127.0.0.1, but its requests then carry that name. */
    private boolean allowsHost(@Nullable String header) {
        if (!loopback || header == null || header.equals(lastAllowedHost)) {
            return true;
        }
        String host = header.replaceFirst(":\\d*$", "");
        boolean allowed = LOCAL_HOST.matcher(host).matches() || host.equalsIgnoreCase(listenHost);
        if (allowed) {
            lastAllowedHost = header;
        }
        return allowed;
    }

    /**
     * A browser hides the body from such a page by itself, but not whether a row exists. A link to the front page is
     * harmless.
     */
    private static boolean isFromAnotherOrigin(Router.Headers headers, @Nullable String host, String path) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            boolean link = path.equals("/") && "document".equals(headers.get("sec-fetch-dest"));
            return !site.equals("same-origin") && !site.equals("none") && !link;
        }
        String origin = headers.get("origin");
        return origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
    }

    /** Takes a time that depends on the length of what was sent, and not on the token. */
    private static boolean bears(@Nullable String header, byte[] token) {
        return header != null
                && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        header.substring(BEARER.length()).strip().getBytes(ISO_8859_1), token);
    }
}
