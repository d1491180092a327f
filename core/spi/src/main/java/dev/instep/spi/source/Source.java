package dev.instep.spi.source;

import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ForeignKey;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A database with a change log. Thread-safe: the engine and its scanning thread call it at once.
 *
 * <p>A row has the same bytes from {@link #scan}, {@link #read} and the log. No call takes a row lock, writes to a
 * table or waits for ever. Any call may throw {@link UnavailableException} or {@link RefusedException}.
 */
public interface Source extends AutoCloseable {
    /** The most that the rows of {@link #readAtMost} may weigh. */
    int MAX_BOUNDED_BYTES = 16 << 20;

    /** A field to ask {@link #describe} for: a collection then has a {@link Cell#BINARY} column of this name, its BSON. */
    String RAW_DOCUMENT = "$bson";

    /** Every problem with settings and privileges that following these tables would meet. Changes nothing. */
    List<Problem> check(List<Table> tables);

    /** As {@link #check}, for a table that is in no pipeline yet, and so for which nothing has been set up. */
    default List<Problem> checkCandidate(Table table) {
        return check(List.of(table));
    }

    /** The tables of the URL's database, as a file would name them. */
    List<String> tableNames();

    /**
     * A table's present layout, which reflects every statement that {@link #end()} covered before the call.
     *
     * @param name {@code table} or {@code schema.table}
     * @param fields the columns that views name. A source without a schema makes a column of each; others ignore them.
     * @throws RefusedException if there is no such table, or it cannot be followed
     */
    Table describe(String name, List<String> fields);

    /** For a source without a schema, the fields found in a sample of a table, nested ones as dotted paths. */
    default List<String> sampleFields(String name) {
        return List.of();
    }

    /**
     * Names the table of this name, present or not, apart from every table of every other server, however the URL
     * spells the host. Empty for a database that Instep writes no tables to.
     */
    default Optional<String> locate(String table) {
        return Optional.empty();
    }

    /** The foreign keys that a table declares, for suggesting embeds. */
    default List<ForeignKey> foreignKeys(Table table) {
        return List.of();
    }

    /** The defaults of a table's nullable columns, by name, as the catalog shows them. */
    default Map<String, String> columnDefaults(Table table) {
        return Map.of();
    }

    /** Nothing if the source has no indexes, or the account may not see them. */
    default Optional<Indexes> indexes(Table table) {
        return Optional.empty();
    }

    /** A cheap guess at the number of rows, for progress. */
    long estimateRows(Table table);

    /** The log's end: it covers every commit that any read so far has seen, and a reader reaches it unaided. */
    Position end();

    /** Reads {@link Position#text()}. */
    Position position(String text);

    /** Why the log cannot lead on from this position exactly, if it cannot. Changes nothing. */
    Optional<String> whyLost(Position position);

    /**
     * Makes the source log these tables from now on, and gives a position to follow from. Only the writer calls it,
     * before each {@link #follow}.
     *
     * @param resume the stored position, which is to be returned; null if there is none or it is lost
     */
    default Position prepare(List<Table> tables, @Nullable Position resume) {
        return resume == null ? end() : resume;
    }

    /**
     * The position to follow from, now that these tables may have a new layout and are to be reconciled. A log that can still
     * bring changes in their old layouts notes that in it.
     */
    default Position renew(Position from, List<Table> tables) {
        return from;
    }

    /** A reader of the commits after {@code from}. Makes no connection until it reads. */
    LogReader follow(Position from, List<Subscription> subscriptions);

    /** The target has stored this position, so the source may discard the log before it. Does not block. */
    default void confirm(Position stored) {}

    /** Returns once queries see every commit that the position covers: a log can run ahead of them. */
    void awaitVisible(Position position);

    /** The same, but only for the commits whose clients have been told of them. */
    default void awaitAcknowledged(Position position) {
        awaitVisible(position);
    }

    /**
     * Up to {@code limit} committed rows, in key order.
     *
     * @param cursor an earlier chunk's {@link Chunk#next()}, or null for the table's start
     */
    Chunk scan(Selection selection, @Nullable String cursor, int limit);

    /**
     * As {@link #scan}, with the rows as they were at a position, if the database can still show them. A load then
     * need not wait for the log to reach its end. A transaction that was being committed there may show already.
     */
    default Optional<Chunk> scanAsOf(Position position, Selection selection, @Nullable String cursor, int limit) {
        return Optional.empty();
    }

    /**
     * The committed rows that equal any of {@code values} in {@code columns}, in any order. Equality is the database's,
     * so more may come back than match byte for byte. A value that the column could not hold matches nothing.
     *
     * @param values rows of the table that hold at least those cells
     */
    List<Row> read(Selection selection, List<Integer> columns, List<Row> values);

    /**
     * As {@link #read}, but nothing if there are more than {@code limit} rows or they weigh over {@link
     * #MAX_BOUNDED_BYTES}. A source whose tables can be large overrides this, to stop reading at that point.
     */
    default Optional<List<Row>> readAtMost(Selection selection, List<Integer> columns, List<Row> values, int limit) {
        return Optional.of(read(selection, columns, values)).filter(rows -> rows.size() <= limit);
    }

    /** Runs reads in one snapshot, which is no older than a {@link #read} that started with this call. */
    default <T> T inSnapshot(Function<Snapshot, T> reads) {
        throw cannotEmbed();
    }

    /** As {@link #scan}, of the rows that {@link #read} would give for one value. */
    default Chunk scanMatching(
            Selection selection, List<Integer> columns, Row value, @Nullable String cursor, int limit) {
        throw cannotEmbed();
    }

    private static RefusedException cannotEmbed() {
        return new RefusedException("This source cannot read several tables at one moment.", "Remove 'embed'.");
    }

    /** Whether the log may report a row as a later change left it, so that some of its versions are never reported. */
    default boolean mergesChanges() {
        return true;
    }

    /**
     * Undoes any part of {@link #prepare} that now makes the application's writes fail. Called before each attempt to
     * write, even one that is going to be refused.
     */
    default void protectWrites() {}

    /** The log's partitions, if it has any. Does not connect. */
    default Optional<Partitions> partitions() {
        return Optional.empty();
    }

    /** What has stopped a part of the log while the rest is read on, with the cure. Does not block. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    /** Removes what {@link #prepare} made on the server. */
    default void drop() {}

    /** Figures about the log for {@code status}, by name, such as the bytes that the pipeline holds back. */
    default Map<String, Long> gauges() {
        return Map.of();
    }

    @Override
    void close();
}
