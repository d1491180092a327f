package dev.instep.engine.pipeline;

import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Edges;
import org.jspecify.annotations.Nullable;

/** The status that a process shows of its pipeline, through the times when no session gives one. */
final class StatusBoard {
    private final Trouble trouble;
    private final Edges edges;
    private PipelineStatus lastWorking;
    private long workedAtMs;
    private volatile PipelineStatus status;

    StatusBoard(String pipeline, Trouble trouble, Edges edges) {
        this.trouble = trouble;
        this.edges = edges;
        this.workedAtMs = edges.nowMs();
        this.lastWorking = PipelineStatus.of(pipeline, PipelineStatus.State.STARTING, null);
        this.status = lastWorking;
    }

    /** Callable from any thread. */
    PipelineStatus status() {
        return status;
    }

    PipelineStatus lastWorking() {
        return lastWorking;
    }

    /** A session that has not got over a failure yet knows nothing of the lag that came before it. */
    void show(PipelineStatus now) {
        if (trouble.failure() == null) {
            status = now;
            lastWorking = now;
            workedAtMs = edges.nowMs();
        } else {
            long lagMs = lastWorking.lagMs() + edges.nowMs() - workedAtMs;
            status = now.halted(now.state(), now.detail(), now.writer(), Math.max(0, lagMs - now.lagMs()));
        }
    }

    /** The lag counts from the last step that worked: a failure may have been a long time coming. */
    void halt(PipelineStatus.State now, @Nullable String why, @Nullable String holder, Totals totals) {
        status = lastWorking
                .halted(now, why, holder, edges.nowMs() - workedAtMs)
                .counted(totals.changes(), totals.mended(), totals.chronicle().history());
    }

    void stop() {
        status = status.halted(PipelineStatus.State.STOPPED, null, null, 0);
    }
}
