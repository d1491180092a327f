package dev.instep.bench.database;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A database of one table. Closing drops it. For one thread. */
public interface Database extends AutoCloseable {
    /** The URL that Instep is given. */
    String url();

    /** What a key column named {@code id} is called here. */
    default String idColumn() {
        return "id";
    }

    /** What follows a time in JSON: {@code Z} where times are instants. */
    default String timeZone() {
        return "";
    }

    /** The settings that point Debezium at the table. */
    Map<String, String> debeziumSettings();

    /** Notes where the server keeps the log for a consumer that has just run. The result puts that back. */
    default Runnable saveLogPlace() {
        return () -> {};
    }

    /** Commits the transactions in order, as fast as possible. */
    void write(List<List<Change>> transactions);

    /** Makes the changes, calls {@code beforeCommit}, and commits. */
    void commit(List<Change> transaction, Runnable beforeCommit);

    /** Inserts rows that no consumer needs to find in the log. */
    void fill(Change insert);

    /** Reads every row with a plain query, each value as the database's own text. */
    void scan(Consumer<List<String>> rows);

    @Override
    void close();
}
