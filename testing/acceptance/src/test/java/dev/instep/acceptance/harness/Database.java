package dev.instep.acceptance.harness;

import java.util.List;
import java.util.Map;

/**
 * All that the shared cases know about a source: a database of the test's own, with the empty table {@code item(id
 * PRIMARY KEY, shop, qty, note)}. Implement it to run them on another kind of server.
 */
public interface Database extends AutoCloseable {
    /** The server's loopback port. */
    int port();

    /** The URL of Instep's account, through this loopback port: the server's or a proxy's. */
    String url(int port);

    default String url() {
        return url(port());
    }

    /** What the key column of {@code item} is called. */
    default String idColumn() {
        return "id";
    }

    /** A fresh query of a whole table. Columns are in order; a value is a Number, a String or null. */
    List<Map<String, Object>> rows(String table);

    /** A new connection that writes to {@code item}. */
    Session open();

    /** Commits the edits as one transaction. */
    default void commit(List<? extends Edit> edits) {
        try (Session session = open()) {
            if (!session.commit(edits)) {
                throw new AssertionError("The database turned down " + edits);
            }
        }
    }

    default void commit(Edit... edits) {
        commit(List.of(edits));
    }

    /** Empties {@code item} with one statement that logs no rows. */
    void truncate();

    /** Adds the column {@code grade}, which is 4 in every row, old ones included. */
    void addGrade();

    /** Replaces {@code item} by an empty one whose ids are text, in an order that ignores case; then adds these ids. */
    void useTextIds(List<String> ids);

    /** Adds one to the quantity of the row with this text id. */
    void touch(String id);

    @Override
    void close();

    /** One connection, for one thread. */
    interface Session extends AutoCloseable {
        /**
         * Commits the edits as one transaction. Returns false if it was rolled back for a deadlock or a duplicate key,
         * and throws for any other failure.
         */
        boolean commit(List<? extends Edit> edits);

        @Override
        void close();
    }
}
