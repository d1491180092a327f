package dev.instep.spi.target;

/** Visits every entry that stays in some spaces throughout, at least once, in any order and in bounded memory. */
public interface Walk {
    /** Does a bounded amount of work, for about {@code limit} entries, however large a key or the store is. */
    Page next(int limit);
}
