package dev.instep.target.redis.wire;

import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import org.jspecify.annotations.Nullable;

/** An error that a server gave as its reply to one command. */
public record ErrorReply(Host server, String text) {
    private static final String DISCARDED = "EXECABORT Transaction discarded because of: ";

    public ErrorReply {
        text = text.startsWith(DISCARDED) ? text.substring(DISCARDED.length()) : text;
    }

    public static boolean is(@Nullable Object reply, String code) {
        return reply instanceof ErrorReply error && error.code().equals(code);
    }

    public static boolean isWrongType(@Nullable Object reply) {
        return is(reply, "WRONGTYPE");
    }

    public String code() {
        int end = text.indexOf(' ');
        return end < 0 ? text : text.substring(0, end);
    }

    /** Whether a cluster's node says that the command was not run, and is to be sent again. */
    public boolean redirects() {
        return is(this, "MOVED") || is(this, "ASK") || is(this, "TRYAGAIN");
    }

    /** The cause and the cure: refused if only a person can mend it, and otherwise worth another try. */
    public RuntimeException toException() {
        return switch (code()) {
            case "OOM" ->
                unavailable("is out of memory (OOM)", "Raise its maxmemory or free some; writing then resumes.");
            case "LOADING" -> unavailable("is loading its data (LOADING)", "Wait until it is done.");
            case "READONLY" ->
                unavailable("is a replica (READONLY)", "Wait for the failover to end, or name the primary.");
            case "MASTERDOWN" ->
                unavailable("is a replica without a primary (MASTERDOWN)", "Start the primary, and name it.");
            case "BUSY" -> unavailable("is busy with a script (BUSY)", "Wait for it, or run SCRIPT KILL.");
            case "MISCONF" ->
                unavailable("takes no writes because it cannot save (MISCONF)", "See its log, and mend its disk.");
            case "NOREPLICAS" ->
                unavailable(
                        "has too few replicas to take writes (NOREPLICAS)",
                        "Start a replica, or lower min-replicas-to-write.");
            case "CLUSTERDOWN" ->
                unavailable("says that its cluster is down (CLUSTERDOWN)", "Give every slot a live primary.");
            case "NOAUTH" ->
                refused("asks for a password (NOAUTH)", "Put it in the URL: redis://user:password@host:port.");
            case "NOPERM" ->
                refused("denies a command (" + text + ")", "Grant the user the rights listed in docs/redis.md.");
            case "DENIED" -> refused("is in protected mode (DENIED)", "Give it a password, and put that in the URL.");
            case "MOVED", "ASK", "CROSSSLOT" ->
                refused("is a node of a cluster (" + code() + ")", "Start the URL with redis-cluster://.");
            case "WRONGTYPE" ->
                refused("holds one of Instep's own keys with another type", "Delete that key under 'instep:'.");
            default -> unavailable("answered '" + text + "'", "See its log.");
        };
    }

    private RuntimeException unavailable(String cause, String cure) {
        return new UnavailableException("Redis at " + server + " " + cause + ". " + cure);
    }

    private RuntimeException refused(String cause, String cure) {
        return new RefusedException("Redis at " + server + " " + cause + ".", cure);
    }
}
