package dev.instep.bench.workload;

import dev.instep.bench.database.Change;
import dev.instep.bench.database.Database;
import dev.instep.bench.database.Table;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A seeded sequence of changes to one table. An instance remembers its live rows, so it serves one database. */
public interface Workload {
    int ROWS_PER_TRANSACTION = 10;

    Table table();

    /** The entries under {@code views:} in Instep's file, one to a line. */
    List<String> views(String idColumn);

    /** An insert of new rows. The very first row is never changed afterwards. */
    Change newRows(int count);

    List<Change> nextTransaction();

    /** The insert that ends a backlog. Its row is last in key order too. */
    Change marker();

    /** A key that the very first row gives. */
    String firstKey();

    /** A key that only the marker gives. */
    String markerKey();

    /** Works out from the database's rows each key that Redis must hold, with its string or its set of strings. */
    void expectedKeys(Database database, BiConsumer<String, Object> keys);

    /** Commits transactions with this many changes in all, rounded up to whole ones, then the marker. */
    default void writeBacklog(Database database, int changes) {
        int perRoundTrip = 100;
        for (int left = (changes + ROWS_PER_TRANSACTION - 1) / ROWS_PER_TRANSACTION; left > 0; left -= perRoundTrip) {
            database.write(Stream.generate(this::nextTransaction)
                    .limit(Math.min(left, perRoundTrip))
                    .toList());
        }
        database.write(List.of(List.of(marker())));
    }

    /** Fills the table with this many rows, the marker included. */
    default void fill(Database database, int rows) {
        int perStatement = 2000;
        for (int left = rows - 1; left > 0; left -= perStatement) {
            database.fill(newRows(Math.min(left, perStatement)));
        }
        database.fill(marker());
    }
}
