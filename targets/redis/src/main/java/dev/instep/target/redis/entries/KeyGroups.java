package dev.instep.target.redis.entries;

import dev.instep.spi.target.Entry;
import java.util.Arrays;
import java.util.List;

/** Groups a list of entries by key, as chains of their indexes, with no object for each key. Reused. */
final class KeyGroups {
    static final int END = -1;

    private int[] table = {};
    private int[] firsts = {};
    private int[] nexts = {};
    private int count;

    void group(List<Entry> entries) {
        int size = entries.size();
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(size) + 1;
        int mask = (1 << bits) - 1;
        if (table.length <= mask) {
            table = new int[mask + 1];
            firsts = new int[mask / 2 + 1];
            nexts = new int[mask / 2 + 1];
        }
        // Each cell holds the latest entry of one key.
        Arrays.fill(table, 0, mask + 1, END);
        count = 0;
        for (int index = 0; index < size; index++) {
            byte[] key = entries.get(index).key();
            int cell = (entries.get(index).keyHash() * 0x9E3779B1) >>> (Integer.SIZE - bits);
            while (table[cell] != END && !Arrays.equals(entries.get(table[cell]).key(), key)) {
                cell = (cell + 1) & mask;
            }
            if (table[cell] == END) {
                firsts[count++] = index;
            } else {
                nexts[table[cell]] = index;
            }
            table[cell] = index;
            nexts[index] = END;
        }
    }

    int count() {
        return count;
    }

    int first(int group) {
        return firsts[group];
    }

    /** The next entry with the same key, or {@link #END}. */
    int next(int index) {
        return nexts[index];
    }

    int[] indexes(int group) {
        int size = 0;
        for (int index = first(group); index != END; index = next(index)) {
            size++;
        }
        int[] indexes = new int[size];
        for (int at = 0, index = first(group); at < size; at++, index = next(index)) {
            indexes[at] = index;
        }
        return indexes;
    }
}
