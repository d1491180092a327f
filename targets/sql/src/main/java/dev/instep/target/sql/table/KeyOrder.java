package dev.instep.target.sql.table;

import dev.instep.spi.row.ColumnType;
import dev.instep.spi.target.Entry;
import java.util.Arrays;
import java.util.List;

/** Roughly the order of a table's index, in which a server writes rows faster. Nothing else depends on it. */
final class KeyOrder {
    private KeyOrder() {}

    /** Deals the entries into buckets by a key's leading number. Comparing them would cost what the server saves. */
    static List<Entry> sorted(Layout layout, List<Entry> entries) {
        int first = layout.key().get(0).source();
        if (layout.outlet().table().columns().get(first).type() != ColumnType.INTEGER) {
            return entries;
        }
        int size = entries.size();
        long[] numbers = new long[size];
        long least = Long.MAX_VALUE;
        long most = 0;
        for (int i = 0; i < size; i++) {
            numbers[i] = leadingNumber(entries.get(i).key());
            least = Math.min(least, numbers[i]);
            most = Math.max(most, numbers[i]);
        }
        long width = (most - least) / Math.max(2, size) + 1;
        int[] starts = new int[size + 2];
        for (int i = 0; i < size; i++) {
            numbers[i] = (numbers[i] - least) / width;
            starts[(int) numbers[i] + 1]++;
        }
        for (int i = 1; i < starts.length; i++) {
            starts[i] += starts[i - 1];
        }
        Entry[] sorted = new Entry[size];
        for (int i = 0; i < size; i++) {
            sorted[starts[(int) numbers[i]]++] = entries.get(i);
        }
        return Arrays.asList(sorted);
    }

    private static long leadingNumber(byte[] key) {
        long number = 0;
        for (int at = 0; at < key.length && key[at] >= '0' && key[at] <= '9'; at++) {
            number = number * 10 + key[at] - '0';
        }
        return number & Long.MAX_VALUE;
    }
}
