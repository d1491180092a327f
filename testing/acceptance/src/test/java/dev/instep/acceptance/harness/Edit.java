package dev.instep.acceptance.harness;

/** One change to the table {@code item}, in words that every kind of database understands. */
public sealed interface Edit {
    /** Inserts the row, or overwrites the one with its id. The shop and the note may be null. */
    record Put(long id, String shop, long qty, String note) implements Edit {}

    /** Adds to a row's quantity, if the row exists, and names no other column. */
    record Add(long id, long amount) implements Edit {}

    /** Gives a row, if it exists, another id and shop. */
    record Rekey(long id, long newId, String newShop) implements Edit {}

    record Delete(long id) implements Edit {}
}
