package dev.instep.source.sqlserver.tracking;

import static java.util.Objects.requireNonNull;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leads from one position to the next. All that was committed in between is read in one snapshot, and so is reported as
 * one transaction that ends in a state which the database really had.
 */
final class Poll {
    private final Connection connection;
    private final int queryTimeoutMs;
    private final LogSink sink;

    /** A table leaves when its layout changes. */
    private final List<TableChanges> tables;

    private final Map<String, Mark> marks = new HashMap<>();
    private TrackingPosition last;
    private boolean reported;

    Poll(Connection connection, int queryTimeoutMs, List<TableChanges> tables, TrackingPosition from, LogSink sink) {
        this.connection = connection;
        this.queryTimeoutMs = queryTimeoutMs;
        this.tables = new ArrayList<>(tables);
        this.sink = sink;
        last = from;
    }

    TrackingPosition position() {
        return last;
    }

    /** Reports what has happened, without the commit, and says whether anything had. */
    boolean run() throws SQLException {
        reported = false;
        connection.setNetworkTimeout(Runnable::run, ConnectionPool.USUAL_TIMEOUT_MS);
        TrackingPosition now = now();
        Map<String, Tracking.Tracked> tracked = dropAltered();
        if (now.version() != last.version() || !tables.stream().allMatch(table -> isAsMarked(table, tracked))) {
            now = tables.isEmpty() ? now : readSnapshot();
        } else {
            tables.forEach(
                    table -> marks.put(table.name(), requireNonNull(last.marks().get(table.name()))));
        }
        last = now.with(marks);
        return reported;
    }

    /** An exposed table never is, as only its rows can tell. */
    private boolean isAsMarked(TableChanges table, Map<String, Tracking.Tracked> tracked) {
        return requireNonNull(tracked.get(table.name()))
                .mark()
                .equals(last.marks().get(table.name()));
    }

    private TrackingPosition readSnapshot() throws SQLException {
        Sql.execute(connection, "BEGIN TRANSACTION");
        // The first access to rows fixes the snapshot, and the version must be read inside it.
        Tracking.hasRows(connection, tables.get(0).name());
        TrackingPosition now = now();
        Map<String, Tracking.Tracked> tracked = dropAltered();
        connection.setNetworkTimeout(Runnable::run, queryTimeoutMs);
        List<TableChanges> whole = new ArrayList<>();
        for (TableChanges table : tables) {
            Tracking.Tracked state = requireNonNull(tracked.get(table.name()));
            String gap = gap(table, state);
            if (gap == null) {
                whole.add(table);
            } else {
                sink.tableChanged(table.index(), gap);
                reported = true;
            }
            marks.put(table.name(), Tracking.markAt(now, connection, table.name(), state));
        }
        for (TableChanges table : TableChanges.changed(connection, whole, last)) {
            table.report(connection, table.since(last), sink);
            reported = true;
        }
        Sql.execute(connection, "COMMIT TRANSACTION");
        return now;
    }

    private TrackingPosition now() throws SQLException {
        TrackingPosition now = Tracking.now(connection);
        Optional<String> lost = last.whyLost(now);
        if (lost.isPresent()) {
            throw new LogLostException(lost.get());
        }
        // A clock that is set back does not take the position with it.
        return now.covers(last) ? now : last;
    }

    /** Reads the tables' state, and reports and drops those that are no longer the ones described. */
    private Map<String, Tracking.Tracked> dropAltered() throws SQLException {
        Map<String, Tracking.Tracked> tracked = Tracking.tables(
                connection, tables.stream().map(TableChanges::name).toList());
        for (TableChanges table : List.copyOf(tables)) {
            Tracking.Tracked state = tracked.get(table.name());
            Mark known = last.marks().get(table.name());
            if (state == null) {
                drop(table, table.name() + " is gone, or is no longer tracked");
            } else if (known != null && known.objectId() != state.mark().objectId()) {
                drop(table, "another table has taken the name " + table.name());
            } else if (known != null && known.alteredAtMicros() != state.mark().alteredAtMicros()) {
                drop(table, table.name() + " was altered");
            }
        }
        return tracked;
    }

    /** Its mark goes too: the next reader takes the table as it finds it, while the engine reconciles. */
    void drop(TableChanges table, String why) {
        if (tables.remove(table)) {
            marks.remove(table.name());
            sink.layoutChanged(table.index(), why);
            reported = true;
        }
    }

    /** Why the tracked changes are not all that happened to the table, or null if they are. */
    private @Nullable String gap(TableChanges table, Tracking.Tracked state) throws SQLException {
        Mark known = last.marks().get(table.name());
        if (known == null && !table.isSkippedAt(last)) {
            return "the position does not tell how " + table.name() + " stood";
        }
        if (known != null && known.beginVersion() != state.mark().beginVersion()) {
            return table.name() + " was truncated, or its tracking was started anew";
        }
        if (table.since(last) < state.minValidVersion()) {
            return "changes to " + table.name() + " after version " + table.since(last) + " were cleaned up";
        }
        if (known != null && known.exposed() && !table.hasSurvivor(connection, last.version())) {
            return table.name() + " may have been truncated";
        }
        return null;
    }
}
