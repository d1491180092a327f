package dev.instep.source.mysql.position;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that lie before a position. Immutable.
 *
 * <p>A reader makes one for each commit, and few are ever looked at. So a set is an older set plus a run of numbers, and
 * is spelled out only on demand.
 */
public final class Gtids {
    private static final int MAX_DEPTH = 256;

    private final boolean mariaDb;

    /** For MySQL a source is {@code uuid} or {@code uuid:tag}; for MariaDB it is {@code domain-server}. */
    private final Map<String, NavigableMap<Long, Long>> base;

    private final @Nullable Run newest;

    private record Run(
            String source, long first, long last, @Nullable Run older, int depth) {}

    private Gtids(boolean mariaDb, Map<String, NavigableMap<Long, Long>> base, @Nullable Run newest) {
        this.mariaDb = mariaDb;
        this.base = base;
        this.newest = newest;
    }

    /** Reads {@code gtid_executed}, or MariaDB's {@code gtid_binlog_pos}. */
    public static Gtids parse(boolean mariaDb, String text) {
        Gtids set = new Gtids(mariaDb, new TreeMap<>(), null);
        for (String entry : text.replaceAll("\\s", "").split(",", -1)) {
            if (mariaDb && !entry.isEmpty()) {
                int dash = entry.lastIndexOf('-');
                long number = Long.parseUnsignedLong(entry.substring(dash + 1));
                set.add(set.base, entry.substring(0, dash), number, number);
                continue;
            }
            String[] parts = entry.split(":", -1);
            String source = parts[0];
            for (int i = 1; i < parts.length; i++) {
                if (Character.isDigit(parts[i].charAt(0))) {
                    String[] ends = parts[i].split("-", -1);
                    set.add(set.base, source, Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
                } else {
                    source = parts[0] + ":" + parts[i];
                }
            }
        }
        return set;
    }

    public Gtids plus(String source, long number) {
        if (newest != null && number == newest.last() + 1 && source.equals(newest.source())) {
            return new Gtids(mariaDb, base, new Run(source, newest.first(), number, newest.older(), newest.depth()));
        }
        int depth = newest == null ? 0 : newest.depth() + 1;
        return depth < MAX_DEPTH
                ? new Gtids(mariaDb, base, new Run(source, number, number, newest, depth))
                : new Gtids(mariaDb, ranges(), new Run(source, number, number, null, 0));
    }

    public boolean isEmpty() {
        return base.isEmpty() && newest == null;
    }

    public boolean isMariaDb() {
        return mariaDb;
    }

    /** On MariaDB this goes by each domain's sequence number; only the server can tell whether histories diverged. */
    public boolean containsAll(Gtids other) {
        Map<String, NavigableMap<Long, Long>> own = ranges();
        return mariaDb == other.mariaDb
                && other.ranges().entrySet().stream()
                        .allMatch(source -> source.getValue().entrySet().stream()
                                .allMatch(range -> contains(own, source.getKey(), range.getKey(), range.getValue())));
    }

    private boolean contains(Map<String, NavigableMap<Long, Long>> ranges, String source, long first, long last) {
        if (mariaDb) {
            return ranges.entrySet().stream()
                    .anyMatch(own -> sameDomain(own.getKey(), source)
                            && (own.getValue().lastKey() > last
                                    || (own.getValue().lastKey() == last
                                            && own.getKey().equals(source))));
        }
        Map.Entry<Long, Long> around =
                ranges.getOrDefault(source, Collections.emptyNavigableMap()).floorEntry(first);
        return around != null && around.getValue() >= last;
    }

    /** The server's own spelling. */
    @Override
    public String toString() {
        return ranges().entrySet().stream()
                .map(source -> source.getValue().entrySet().stream()
                        .map(range -> mariaDb
                                ? "-" + Long.toUnsignedString(range.getValue())
                                : ":" + range.getKey() + "-" + range.getValue())
                        .collect(joining("", source.getKey(), "")))
                .collect(joining(","));
    }

    private Map<String, NavigableMap<Long, Long>> ranges() {
        if (newest == null) {
            return base;
        }
        Map<String, NavigableMap<Long, Long>> ranges = new TreeMap<>();
        base.forEach((source, numbers) -> ranges.put(source, new TreeMap<>(numbers)));
        Deque<Run> runs = new ArrayDeque<>();
        for (Run run = newest; run != null; run = run.older()) {
            runs.addFirst(run);
        }
        runs.forEach(run -> add(ranges, run.source(), run.first(), run.last()));
        return ranges;
    }

    private void add(Map<String, NavigableMap<Long, Long>> ranges, String source, long first, long last) {
        if (mariaDb) {
            // A domain is in one order everywhere, so its latest GTID stands for the rest.
            ranges.keySet().removeIf(known -> sameDomain(known, source));
            ranges.put(source, new TreeMap<>(Map.of(last, last)));
            return;
        }
        NavigableMap<Long, Long> numbers = ranges.computeIfAbsent(source, key -> new TreeMap<>());
        Map.Entry<Long, Long> below = numbers.floorEntry(first);
        long from = below != null && below.getValue() >= first - 1 ? below.getKey() : first;
        Map<Long, Long> joined = numbers.subMap(from, true, last + 1, true);
        long to = joined.values().stream().reduce(last, Math::max);
        joined.clear();
        numbers.put(from, to);
    }

    private static boolean sameDomain(String one, String other) {
        return one.regionMatches(0, other, 0, other.indexOf('-') + 1);
    }
}
