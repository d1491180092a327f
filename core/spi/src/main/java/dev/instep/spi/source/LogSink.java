package dev.instep.spi.source;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * Takes a log's committed transactions, in commit order, from one thread. Any call may block for as long as the target
 * is slow. A table is named by its index in the list of subscriptions.
 */
public interface LogSink {
    /**
     * An insert (no {@code before}), a delete (no {@code after}) or an update. Both rows always hold their key. An
     * update may leave {@code before} out if no cell of {@link Subscription#oldColumns()} changed. A wanted cell that
     * the log lacks is {@link Cell#ABSENT}, and the engine reads that row from the source.
     */
    void change(int table, @Nullable Row before, @Nullable Row after);

    /** Rows changed in ways that the log does not tell, so the table is to be reconciled. Its layout is the same. */
    void tableChanged(int table, String why);

    /**
     * The table's layout, and its rows, may have changed. The reader decodes no more of its rows; after this
     * transaction the engine describes the table again, reconciles it and starts a new reader.
     */
    void layoutChanged(int table, String why);

    /**
     * Ends a transaction, or reports progress past what is not followed. Never called inside a transaction. A reader
     * that has nothing to read calls it about once a second, with the position unchanged.
     *
     * @param committedAtMs when the source committed it, in epoch milliseconds; 0 if the reader is at the log's end
     *     with nothing to report
     */
    void commit(Position position, long committedAtMs);
}
