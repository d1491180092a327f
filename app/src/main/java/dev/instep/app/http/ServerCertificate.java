package dev.instep.app.http;

import dev.instep.spi.RefusedException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** What the server proves itself with, if it serves TLS. */
public final class ServerCertificate {
    final SslContext context;

    private ServerCertificate(SslContext context) {
        this.context = context;
    }

    /** Reads the PEM files; null if neither is named. */
    public static @Nullable ServerCertificate read(@Nullable Path chain, @Nullable Path key) {
        if (chain == null && key == null) {
            return null;
        }
        if (chain == null || key == null) {
            throw new RefusedException("Only one of --tls-cert and --tls-key is given.", "Give both, or neither.");
        }
        try {
            return new ServerCertificate(
                    SslContextBuilder.forServer(chain.toFile(), key.toFile()).build());
        } catch (SSLException | IllegalArgumentException e) {
            throw new RefusedException(
                    "TLS cannot be served with " + chain + " and " + key + " (" + e.getMessage() + ").",
                    "Name a PEM certificate chain, and its unencrypted PKCS #8 key: openssl pkcs8 -topk8 -nocrypt converts one.");
        }
    }
}
