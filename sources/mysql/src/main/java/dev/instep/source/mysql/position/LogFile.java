package dev.instep.source.mysql.position;

/**
 * One file of one server's log.
 *
 * @param createdAt in epoch seconds. After a reset the names recur, and this tells the files apart.
 */
public record LogFile(String server, String name, long createdAt) {
    /** Whether this file was written after the other, in the same log. */
    public boolean follows(LogFile other) {
        int digits = name.lastIndexOf('.') + 1;
        return server.equals(other.server)
                && createdAt >= other.createdAt
                && name.regionMatches(0, other.name, 0, digits)
                && (name.length() == other.name.length()
                        ? name.compareTo(other.name) > 0
                        : name.length() > other.name.length());
    }
}
