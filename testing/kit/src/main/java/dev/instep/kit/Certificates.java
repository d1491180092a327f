package dev.instep.kit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A throwaway certificate authority and a server certificate signed by it, as PEM files that go when the JVM exits. */
public record Certificates(Path ca, Path certificate, Path key) {
    private static final String STORE = "keys.p12";
    private static final String STORE_PASSWORD = "throwaway";

    private static final class Shared {
        static final Certificates INSTANCE = create();
    }

    /** This JVM's certificates for localhost and 127.0.0.1. Making a set takes a second or two. */
    public static Certificates shared() {
        return Shared.INSTANCE;
    }

    /** A new authority, with a certificate for localhost and 127.0.0.1. */
    public static Certificates create() {
        return createFor("dns:localhost,ip:" + Ports.HOST);
    }

    /** A new authority, with a certificate for other names, written as for keytool: {@code dns:other.invalid}. */
    public static Certificates createFor(String names) {
        Path folder = Folders.temporary("certificates");
        generate(folder, "ca", "-ext", "bc:c");
        generate(folder, "server", "-signer", "ca", "-ext", "san=" + names);
        return KitException.attempt("export the certificates", () -> {
            char[] password = STORE_PASSWORD.toCharArray();
            KeyStore store = KeyStore.getInstance(folder.resolve(STORE).toFile(), password);
            return new Certificates(
                    pem(
                            folder.resolve("ca.pem"),
                            "CERTIFICATE",
                            store.getCertificate("ca").getEncoded()),
                    pem(
                            folder.resolve("server.pem"),
                            "CERTIFICATE",
                            store.getCertificate("server").getEncoded()),
                    pem(
                            folder.resolve("server.key"),
                            "PRIVATE KEY",
                            store.getKey("server", password).getEncoded()));
        });
    }

    /** Options that make a {@link MySqlServer} offer TLS. */
    public String[] mysqlOptions() {
        return new String[] {"--ssl-ca=" + ca, "--ssl-cert=" + certificate, "--ssl-key=" + key};
    }

    /** Options that make a {@link RedisServer} serve TLS on a second port, from {@link Ports#free}. */
    public String[] redisOptions(int tlsPort) {
        return new String[] {
            "--tls-port", String.valueOf(tlsPort),
            "--tls-ca-cert-file", ca.toString(),
            "--tls-cert-file", certificate.toString(),
            "--tls-key-file", key.toString(),
            "--tls-auth-clients", "no"
        };
    }

    /** Options that make a {@link MongoDeployment} of one member offer TLS. */
    public String[] mongoOptions() {
        Path both = key.resolveSibling("server-with-key.pem");
        KitException.perform(
                "join the key and the certificate",
                () -> Files.writeString(both, Files.readString(key) + Files.readString(certificate)));
        return new String[] {
            "--tlsMode=allowTLS",
            "--tlsCAFile=" + ca,
            "--tlsCertificateKeyFile=" + both,
            "--tlsAllowConnectionsWithoutCertificates"
        };
    }

    private static void generate(Path folder, String alias, String... options) {
        String keytool = Programs.jdkTool("keytool");
        List<String> command = new ArrayList<>(List.of(keytool, "-J-XX:TieredStopAtLevel=1", "-genkeypair"));
        command.addAll(List.of("-keystore", STORE, "-storepass", STORE_PASSWORD, "-keyalg", "RSA", "-keysize", "2048"));
        command.addAll(List.of("-alias", alias, "-dname", "CN=Instep test " + alias, "-startdate", "-1d"));
        command.addAll(List.of(options));
        Programs.run(new ProcessBuilder(command).directory(folder.toFile()));
    }

    private static Path pem(Path file, String label, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
