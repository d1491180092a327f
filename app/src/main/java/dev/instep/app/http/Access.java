package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.RefusedException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who may be answered.
 *
 * @param loopback whether the server listens on a loopback address
 * @param listenHost the host that it was told to listen on
 * @param token what requests must bear, if anything
 */
public record Access(
        boolean loopback, String listenHost, @Nullable String token) {
    public static final String TOKEN_VARIABLE = "INSTEP_TOKEN";

    private static final Pattern LOCAL_HOST = Pattern.compile("(?i)localhost\\.?|127(?:\\.\\d{1,3}){3}|\\[::1]");
    private static final String BEARER = "Bearer ";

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

    /** A web page can point a name of its own at 127.0.0.1, but its requests then carry that name. */
    boolean allowsHost(@Nullable String header) {
        if (!loopback || header == null) {
            return true;
        }
        String host = header.replaceFirst(":\\d*$", "");
        return LOCAL_HOST.matcher(host).matches() || host.equalsIgnoreCase(listenHost);
    }

    /** Takes a time that depends on the length of what was sent, and not on the token. */
    boolean allowsAuthorization(@Nullable String header) {
        return token == null
                || (header != null
                        && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                        && MessageDigest.isEqual(
                                header.substring(BEARER.length()).strip().getBytes(UTF_8), token.getBytes(UTF_8)));
    }

    @Override
    public String toString() {
        return "Access[" + listenHost + "]";
    }
}
