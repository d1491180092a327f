package dev.instep.contracts.source;

import dev.instep.spi.source.Source;
import java.util.List;

/**
 * A database of one test's own, with two empty tables or collections of {@link Item}s, keyed by id. It is written to as
 * an application would, never through the source.
 */
public interface SourceFixture extends AutoCloseable {
    /** The table that tests follow. */
    String ITEMS = "item";

    /** A table of the same layout that most tests do not follow. */
    String OTHERS = "other";

    /** One row. Only the note may be null. */
    record Item(long id, String shop, int qty, String note) {}

    /** One write of a transaction. */
    sealed interface Write {}

    record Insert(String table, Item item) implements Write {}

    /** Replaces the row that has the item's id. */
    record Update(String table, Item item) implements Write {}

    record Delete(String table, long id) implements Write {}

    /** A new source, which the caller closes. */
    Source open();

    /** The names of the columns of {@link Item}, in its order. */
    default List<String> columns() {
        return List.of("id", "shop", "qty", "note");
    }

    /** Commits the writes as one transaction. */
    void commit(List<Write> writes);

    /** Makes the writes in a transaction, runs the action while it is open, and rolls it back. */
    void rollBack(List<Write> writes, Runnable meanwhile);

    /** Empties a table in a way that logs no rows, such as TRUNCATE. */
    void truncate(String table);

    /** Changes a table's layout, keeping the columns of {@link Item}; or drops and recreates an empty collection. */
    void changeLayout(String table);

    /** Makes the log unable to lead on from any position so far. */
    void loseLog();

    @Override
    void close();
}
