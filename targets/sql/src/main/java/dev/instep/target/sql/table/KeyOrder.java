package dev.instep.target.sql.table;

import dev.instep.spi.row.ColumnType;
import dev.instep.spi.target.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Roughly the order of a table's index, in which a server writes rows faster. Nothing else depends on it. */
final class KeyOrder {
    private KeyOrder() {}

    private record Ranked(long number, Entry entry) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return number != other.number
                    ? Long.compare(number, other.number)
                    : Arrays.compareUnsigned(entry.key(), other.entry.key());
        }
    }

    static List<Entry> sorted(Layout layout, List<Entry> entries) {
        int first = layout.key().get(0).source();
        boolean numbered = layout.outlet().table().columns().get(first).type() == ColumnType.INTEGER;
        List<Ranked> ranked = new ArrayList<>(entries.size());
        entries.forEach(entry -> ranked.add(new Ranked(numbered ? leadingNumber(entry.key()) : 0, entry)));
        ranked.sort(null);
        return ranked.stream().map(Ranked::entry).toList();
    }

    private static long leadingNumber(byte[] key) {
        long number = 0;
        for (int at = 0; at < key.length && key[at] >= '0' && key[at] <= '9'; at++) {
            number = number * 10 + key[at] - '0';
        }
        return number;
    }
}
