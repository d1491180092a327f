package dev.instep.source.sqlserver.server;

import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What the server's and the driver's errors mean. They are told apart by number: the SQLStates say little. */
final class Failures {
    private static final String CHECK = "Run 'instep check' for the statement that cures it.";

    private Failures() {}

    /** The driver's exception is not kept as the cause, since its text is not known to be free of secrets. */
    static RuntimeException of(SQLException error, Address address) {
        int code = error.getErrorCode();
        String said =
                withoutSecrets(String.valueOf(error.getMessage()), address).strip();
        String cause = "SQL Server at " + address + (code == 0 ? ": " : " gave error " + code + ": ") + said
                + (said.endsWith(".") ? "" : ".");
        if (isCertificateFault(error)) {
            return new RefusedException(
                    cause,
                    "Point tls_ca at the authority of the server's certificate, and use a host name that it holds.");
        }
        return switch (code) {
            case 18456, 18452, 18470, 18486, 18487, 18488 ->
                new RefusedException(cause, "Check the URL's user and password, and that the login is enabled.");
            case 4060, 916 ->
                new RefusedException(
                        cause, "Check the database's name, that it is online, and that the login has a user in it.");
            case 229, 230, 297, 300, 3952, 22105, 22107 -> new RefusedException(cause, CHECK);
            case 22117, 976, 978 ->
                new RefusedException(cause, "Point the URL at the primary, or at the availability group's listener.");
            // Describing the table again either goes on with the new layout or says what is missing.
            case 207, 208, 3961 -> new UnavailableException(cause + " A table changed while it was being read.");
            case 3958, 3966 -> new UnavailableException(cause + " The version store in tempdb may be full.");
            default -> new UnavailableException(cause);
        };
    }

    private static boolean isCertificateFault(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .anyMatch(CertificateException.class::isInstance);
    }

    private static String withoutSecrets(String text, Address address) {
        // The connection's id differs with each attempt, and would make one outage look like many.
        String safe = text.replaceAll(" ?ClientConnectionId:\\S+", "");
        for (String option : List.of("password", "trustStorePassword")) {
            String secret = address.driverOptions().getOrDefault(option, "");
            safe = secret.isEmpty() ? safe : safe.replace(secret, "***");
        }
        return safe;
    }
}
