package dev.instep.source.mysql.log;

import dev.instep.spi.row.Row;
import dev.instep.spi.source.LogSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes changes to the sink, except those of an XA transaction: they are logged when it is prepared, and held until it
 * commits. What does not fit in memory, or was prepared before the reader started, becomes "the table changed".
 */
final class Changes {
    private static final long MAX_HELD_BYTES = 16 << 20;

    private record Change(
            Followed table, @Nullable Row before, @Nullable Row after) {}

    private static final class Held {
        final List<Change> rows = new ArrayList<>();
        final Map<Followed, String> changedTables = new LinkedHashMap<>();
        long bytes;
    }

    private final List<Followed> tables;
    private final LogSink sink;
    private final Map<String, Held> prepared = new HashMap<>();
    private @Nullable Held holding;
    private long heldBytes;

    Changes(List<Followed> tables, LogSink sink) {
        this.tables = tables;
        this.sink = sink;
    }

    void change(Followed table, @Nullable Row before, @Nullable Row after) {
        Held held = holding;
        if (held == null) {
            sink.change(table.index, before, after);
        } else if (heldBytes > MAX_HELD_BYTES) {
            tableChanged(table, "an XA transaction was too large to hold until its commit");
        } else {
            long weight = (before == null ? 0L : before.weight()) + (after == null ? 0 : after.weight());
            held.rows.add(new Change(table, before, after));
            held.bytes += weight;
            heldBytes += weight;
        }
    }

    void tableChanged(Followed table, String why) {
        if (holding != null) {
            holding.changedTables.putIfAbsent(table, why);
        } else if (!table.stale && !table.skipped) {
            sink.tableChanged(table.index, why);
        }
    }

    void allChanged(String why) {
        tables.forEach(table -> tableChanged(table, why));
    }

    void layoutChanged(Followed table, String why) {
        if (!table.stale) {
            table.stale = true;
            sink.layoutChanged(table.index, why);
        }
    }

    /** Rows were left undecoded. That matters only if their commit comes later, when they may be wanted. */
    void skipped(Followed table) {
        if (holding != null) {
            tableChanged(table, "an XA transaction was prepared before the table was described");
        }
    }

    void startXa() {
        holding = new Held();
    }

    void prepareXa(String xid) {
        if (holding != null) {
            rollBackXa(xid);
            prepared.put(xid, holding);
            holding = null;
        }
    }

    void commitXa(String xid) {
        Held held = release(xid);
        if (held == null) {
            allChanged("an XA transaction that was prepared before this reading of the log has committed");
            return;
        }
        for (Change change : held.rows) {
            if (!change.table().stale && !change.table().skipped) {
                sink.change(change.table().index, change.before(), change.after());
            }
        }
        held.changedTables.forEach(this::tableChanged);
    }

    void rollBackXa(String xid) {
        release(xid);
    }

    /** Ends a transaction that started as XA and was not prepared after all. */
    void endUnprepared(String xid) {
        if (holding != null) {
            prepareXa(xid);
            commitXa(xid);
        }
    }

    private @Nullable Held release(String xid) {
        Held held = prepared.remove(xid);
        heldBytes -= held == null ? 0 : held.bytes;
        return held;
    }
}
