package dev.instep.engine.state;

import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Json;
import dev.instep.spi.target.ConsumerState;
import dev.instep.spi.target.StoredState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state that is committed with the data, so that whatever the target holds, it also says where to go on.
 *
 * @param position the last commit that is wholly applied
 * @param reflected the last commit that every view shows; behind {@code position} while documents are being traced
 * @param beyond what is applied of the transaction after it
 * @param layouts for each followed table, the layout that its rows are logged in
 * @param ahead for each table with rows that were read ahead of the log, the position that they may reflect
 * @param doubt why every view needs a repair that has not been planned yet; empty if none does
 */
public record Checkpoint(
        String position,
        String reflected,
        Beyond beyond,
        Map<String, Layout> layouts,
        Map<String, String> ahead,
        Work work,
        String doubt) {
    public static final String FORMAT = "format";
    public static final String POSITION = ConsumerState.POSITION;
    public static final String REFLECTED = "reflected";
    public static final String BEYOND = "beyond";
    public static final String LAYOUTS = "layouts";
    public static final String AHEAD = "ahead";
    public static final String WORK = "work";
    public static final String DOUBT = "doubt";
    public static final String STATUS = "status";
    public static final String OUTLINES = "outlines";

    /**
     * The first rows of a transaction that is too large to apply at once.
     *
     * @param digest stands for those rows, since after a failover another transaction may come in their place
     */
    public record Beyond(long rows, int digest) {
        public static final Beyond NOTHING = new Beyond(0, 0);
    }

    /**
     * A table's layout.
     *
     * @param from where it is known to hold from; null if from before the checkpoint
     * @param doubted a statement may have changed it since; the repair for that is already due
     */
    public record Layout(String digest, @Nullable String from, boolean doubted) {}

    /** The stored form of {@link #layouts}. */
    public record Layouts(Map<String, Layout> tables) {}

    /** The stored form of {@link #ahead}. */
    public record Ahead(Map<String, String> tables) {}

    /**
     * Loads, repairs and the audit.
     *
     * @param due by view id, what no pass has taken up yet
     * @param retired how many views' keys are still to be removed
     * @param gaps the ids of the streams that have missed changes, and do not say so yet
     * @param auditedAtMs when an audit last ended
     */
    public record Work(
            Map<String, Due> due,
            List<Pass> passes,
            @Nullable Pass audit,
            int retired,
            List<String> gaps,
            long auditedAtMs) {
        public static final Work NONE = new Work(Map.of(), List.of(), null, 0, List.of(), 0);

        public Work {
            due = Map.copyOf(due);
            passes = List.copyOf(passes);
            gaps = List.copyOf(gaps);
        }

        public boolean settled() {
            return due.isEmpty() && passes.isEmpty() && retired == 0 && gaps.isEmpty();
        }
    }

    /**
     * How far a pass has come.
     *
     * @param views by id, those that it has not finished
     * @param toScan the ids of those whose tables are still to be read, in order
     * @param cursor where the first of those tables goes on
     */
    public record Pass(
            Map<String, Due> views,
            List<String> toScan,
            @Nullable String cursor,
            long rows) {
        public Pass {
            views = Map.copyOf(views);
            toScan = List.copyOf(toScan);
        }
    }

    /** Reads stored fields; if any is missing or damaged, there is no checkpoint. */
    public static Optional<Checkpoint> read(Map<String, String> fields) {
        Json.read(fields.get(FORMAT), Integer.class).ifPresent(Format::requireKnown);
        String position = fields.getOrDefault(POSITION, "");
        Optional<Beyond> beyond = Json.read(fields.get(BEYOND), Beyond.class);
        Optional<Map<String, Layout>> layouts =
                Json.read(fields.get(LAYOUTS), Layouts.class).map(Layouts::tables);
        Optional<Map<String, String>> ahead =
                Json.read(fields.get(AHEAD), Ahead.class).map(Ahead::tables);
        Optional<Work> work = work(fields);
        if (position.isEmpty() || beyond.isEmpty() || layouts.isEmpty() || ahead.isEmpty() || work.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Checkpoint(
                position,
                reflected(fields),
                beyond.get(),
                layouts.get(),
                ahead.get(),
                work.get(),
                fields.getOrDefault(DOUBT, "")));
    }

    /** The stored {@link #work}, which stays due when the position is lost. */
    public static Optional<Work> work(Map<String, String> fields) {
        return Json.read(fields.get(WORK), Work.class);
    }

    /** The stored {@link #reflected}, which is empty where it equals the position. */
    public static String reflected(Map<String, String> fields) {
        String reflected = fields.getOrDefault(REFLECTED, "");
        return reflected.isEmpty() ? fields.getOrDefault(POSITION, "") : reflected;
    }

    /** The status that the writer last published. */
    public static Optional<PipelineStatus> status(StoredState state) {
        return Json.read(state.fields().get(STATUS), PipelineStatus.class);
    }
}
