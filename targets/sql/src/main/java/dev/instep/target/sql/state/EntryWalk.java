package dev.instep.target.sql.state;

import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Page;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Walk;
import dev.instep.target.sql.server.Database;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Walks one space of the bookkeeping in key order. On the way it holds each set's members against the stored number:
 * counts derive from that number, so a wrong one would make a wrong count look right.
 */
final class EntryWalk implements Walk {
    private final Database database;
    private final Bookkeeping bookkeeping;
    private final Space space;
    private final byte[] prefix;
    private byte[] cursor;
    /** The place of the key that the cursor is in, and that key. */
    private byte[] key = Entry.EMPTY;

    private byte[] entryKey = Entry.EMPTY;
    /** A row may hold many members, so a page asks for about as many rows as the last one took. */
    private int rowsAtOnce = Integer.MAX_VALUE;
    /** How many members of the key should lie beyond the cursor. */
    private long expected;

    EntryWalk(Database database, Bookkeeping bookkeeping, Space space, byte[] prefix) {
        this.database = database;
        this.bookkeeping = bookkeeping;
        this.space = space;
        this.prefix = prefix;
        this.cursor = prefix;
    }

    @Override
    public Page next(int limit) {
        int asked = Math.min(limit, rowsAtOnce);
        String sql = "SELECT place, long_parts, " + (space.shape() == Shape.SET ? "value " : "NULL ")
                + bookkeeping.between(cursor, Places.endOf(prefix)) + " ORDER BY place LIMIT " + asked;
        List<Entry> entries = new ArrayList<>();
        List<byte[]> miscounted = new ArrayList<>();
        int[] rows = {0};
        database.read(
                connection -> {
                    Database.query(connection, sql, row -> {
                        if (entries.size() < limit) {
                            rows[0]++;
                            cursor = row.getBytes(1);
                            take(
                                    Places.entry(cursor, prefix.length, row.getBytes(2), row.getBytes(3)),
                                    entries,
                                    miscounted);
                        }
                    });
                    return true;
                },
                () -> false);
        boolean last = rows[0] < asked && entries.size() < limit;
        rowsAtOnce = 2 * rows[0] + 1;
        if (last) {
            endKey(miscounted);
        }
        miscounted.forEach(each -> bookkeeping.recount(space, each));
        return new Page(Map.of(space, entries), last);
    }

    private void take(Entry row, List<Entry> entries, List<byte[]> miscounted) {
        int keyEnd = Places.partEnd(cursor, prefix.length);
        if (!Arrays.equals(cursor, 0, keyEnd, key, 0, key.length)) {
            endKey(miscounted);
            key = Arrays.copyOf(cursor, keyEnd);
            entryKey = row.key();
        }
        if (keyEnd == cursor.length) {
            SetRow set = SetRow.read(row.value());
            expected = set.rows();
            entries.addAll(set.entries(row.key(), null));
        } else {
            expected -= space.shape() == Shape.SET ? 1 : 0;
            entries.add(row.with(null));
        }
    }

    private void endKey(List<byte[]> miscounted) {
        if (expected != 0) {
            miscounted.add(entryKey);
        }
        key = Entry.EMPTY;
        expected = 0;
    }

    /** A commit adds a member to a key, or removes one. */
    void changed(byte[] ofKey, byte[] place, int delta) {
        if (Arrays.equals(ofKey, key) && Arrays.compareUnsigned(place, cursor) > 0) {
            expected += delta;
        }
    }
}
