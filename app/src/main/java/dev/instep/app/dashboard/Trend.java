package dev.instep.app.dashboard;

import dev.instep.app.metrics.Readings;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.PipelineStatus.PassStatus;
import dev.instep.engine.status.Purpose;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pipeline's last minutes, so that the plots are full when the page opens. Thread-safe. */
final class Trend {
    private static final int KEPT_SAMPLES = 300;

    /** A pass's speed is taken over this many samples. */
    private static final int SPEED_SAMPLES = 15;

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Deque<Mark> marks = new ArrayDeque<>();

    /**
     * A point of the plots.
     *
     * @param changes applied in a second
     * @param rows read in a second by passes other than the audit
     */
    record Sample(
            long atMs, long changes, long rows, @Nullable Long lagMs) {}

    /** The counts at one moment; the rows are by the purpose of their pass. */
    private record Mark(long atMs, long changes, Map<Purpose, Long> rows) {}

    synchronized void note(PipelineStatus status, long nowMs) {
        Map<Purpose, Long> rows = new EnumMap<>(Purpose.class);
        status.passes().forEach(pass -> rows.merge(pass.purpose(), pass.rows(), Long::sum));
        Mark now = new Mark(nowMs, status.changes(), rows);
        Mark last = marks.isEmpty() ? now : marks.getLast();
        long ms = Math.max(1, nowMs - last.atMs);
        long read = rows.entrySet().stream()
                .filter(pass -> pass.getKey() != Purpose.AUDIT)
                .mapToLong(
                        pass -> Math.max(0, pass.getValue() - last.rows.getOrDefault(pass.getKey(), pass.getValue())))
                .sum();
        // A standby applies nothing, but sees the writer's count move. It has none to start from until it has read one.
        long changes = Readings.isSecondHand(status) && last.changes > 0
                ? Math.max(0, now.changes - last.changes) * 1000 / ms
                : status.changesPerSecond();
        keep(samples, new Sample(nowMs, changes, read * 1000 / ms, Readings.lagMs(status)), KEPT_SAMPLES);
        keep(marks, now, SPEED_SAMPLES);
    }

    synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }

    /** How long the pass will still read, at the speed that passes of its purpose have had lately; null if unknown. */
    synchronized @Nullable Long secondsLeft(PassStatus pass, List<PassStatus> all) {
        if (pass.table() == null || pass.paused() != null || pass.rows() >= pass.estimatedRows()) {
            return null;
        }
        Mark first = null;
        long firstRows = 0;
        long lastRows = 0;
        for (Mark mark : marks) {
            Long rows = mark.rows.get(pass.purpose());
            if (rows == null) {
                first = null;
            } else {
                // A count that falls belongs to other passes.
                if (first == null || rows < lastRows) {
                    first = mark;
                    firstRows = rows;
                }
                lastRows = rows;
            }
        }
        if (first == null || lastRows == firstRows) {
            return null;
        }
        long sharing =
                all.stream().filter(other -> other.purpose() == pass.purpose()).count();
        double rowsPerSecond = (lastRows - firstRows) * 1000.0 / (marks.getLast().atMs - first.atMs) / sharing;
        return Math.round((pass.estimatedRows() - pass.rows()) / rowsPerSecond);
    }

    private static <T> void keep(Deque<T> kept, T newest, int limit) {
        if (kept.size() == limit) {
            kept.removeFirst();
        }
        kept.addLast(newest);
    }
}
