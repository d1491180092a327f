package dev.instep.spi.target;

/** One read of a view's key. Its cost does not depend on how many members the key has. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public sealed interface Lookup {
    byte[] key();

    /** The {@link Found#value()} of a key without members. */
    record Value(Shape shape, byte[] key) implements Lookup {}

    /** The {@link Found#value()} of one member. */
    record Member(Shape shape, byte[] key, byte[] member) implements Lookup {}

    /** The {@link Found#number()} of a key's members. */
    record Size(Shape shape, byte[] key) implements Lookup {}

    /**
     * About {@code count} entries of a set, and as {@link Found#number()} the next cursor. A walk from cursor 0 back to
     * 0 meets every member that stays throughout, as long as {@link Found#server()} is the same. Two scans with the
     * same cursor and the same next cursor cover the same members.
     */
    record Scan(byte[] key, long cursor, int count) implements Lookup {}

    /** The entries of a ranking from the rank {@code first} on, by score and then by the members' bytes. */
    record Range(byte[] key, long first, int count, boolean descending) implements Lookup {}
}
