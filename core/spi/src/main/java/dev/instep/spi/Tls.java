package dev.instep.spi;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The TLS options that every URL takes: {@code tls=true} and {@code tls_ca=FILE}. Adapters verify the host name. */
public final class Tls {
    public static final String ENABLE = "tls";
    public static final String AUTHORITY = "tls_ca";

    private Tls() {}

    /** Whether the URL's options ask for TLS; naming an authority does. */
    public static boolean wanted(Endpoint endpoint) {
        String enable = endpoint.options().get(ENABLE);
        boolean authority = endpoint.options().containsKey(AUTHORITY);
        if (enable == null || enable.equalsIgnoreCase("true")) {
            return enable != null || authority;
        }
        if (enable.equalsIgnoreCase("false") && !authority) {
            return false;
        }
        throw new RefusedException(
                "The URL " + endpoint + " has tls=" + enable + (authority ? " and a tls_ca." : "."),
                "Write tls=true, or leave out both tls and tls_ca.");
    }

    /** Trusts the URL's authority file, or the JVM's authorities where it names none. */
    public static SSLContext context(Endpoint endpoint) {
        Optional<Path> file = endpoint.file(AUTHORITY);
        try {
            if (file.isEmpty()) {
                return SSLContext.getDefault();
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authorities(file.get()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new RefusedException(
                    "The certificate authority " + file.map(Path::toString).orElse("of the JVM") + " cannot be read ("
                            + e.getClass().getSimpleName() + ").",
                    "Point tls_ca at a readable PEM file.");
        }
    }

    /** The certificates of a PEM file, for a driver that takes only a key store. */
    public static KeyStore authorities(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(file)) {
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("authority" + store.size(), each);
            }
        }
        return store;
    }
}
