package dev.instep.source.postgres.server;

import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells the errors that need a person from those that pass. */
public final class Failures {
    public static final String UNDEFINED_OBJECT = "42704";
    public static final String IN_USE = "55006";
    public static final String CANCELLED = "57014";

    private Failures() {}

    static RuntimeException of(Address address, SQLException error) {
        String said = said(address, error);
        String state = String.valueOf(error.getSQLState());
        String cure = isUntrusted(error)
                ? "Point tls_ca at the authority that signed its certificate, and use a host name that this holds."
                : switch (state) {
                    case "28P01" -> "Correct the user and the password in the URL.";
                    case "28000", "08004" ->
                        "Check the URL's user, password and tls options against the server's roles and pg_hba.conf.";
                    case "3D000" -> "Correct the database's name in the URL.";
                    case "42501" -> "Run 'instep check', which prints the statement that gives the privilege.";
                    case "22021", "22P05" ->
                        isBadLiteral(error) ? null : "Correct the stored text: it has no form in UTF-8.";
                    default -> null;
                };
        return cure == null
                ? new UnavailableException(address + ": " + said, error)
                : new RefusedException(address + " is refused: " + said, cure);
    }

    /** Whether a constant in the statement is no value of its type. An error in a stored value has no place there. */
    public static boolean isBadLiteral(@Nullable Throwable error) {
        ServerErrorMessage message = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
        return message != null
                && message.getPosition() > 0
                && String.valueOf(message.getSQLState()).startsWith("22");
    }

    private static boolean isUntrusted(SQLException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return true;
            }
        }
        // The driver has no code of its own for a host name that the certificate lacks.
        return String.valueOf(error.getMessage()).contains("PgjdbcHostnameVerifier");
    }

    private static String said(Address address, SQLException error) {
        ServerErrorMessage fromServer = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
        String text = String.valueOf(fromServer == null ? error.getMessage() : fromServer.getMessage());
        String password = address.endpoint().password();
        String safe = password == null || password.isEmpty() ? text : text.replace(password, "***");
        return safe.endsWith(".") ? safe : safe + ".";
    }
}
