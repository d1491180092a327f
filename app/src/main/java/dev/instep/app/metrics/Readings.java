package dev.instep.app.metrics;

import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.PipelineStatus.PassStatus;
import dev.instep.engine.status.PipelineStatus.State;
import org.jspecify.annotations.Nullable;

/** Figures that follow from a status, for the metrics and the dashboard alike. Null is a figure that is not known. */
public final class Readings {
    private static final String RETENTION = "log_retention_seconds";

    private Readings() {}

    /** A pipeline that has never had a position is not "0 behind". If it fails, it is at least that far behind. */
    public static @Nullable Long lagMs(PipelineStatus status) {
        boolean known = status.position() != null || (status.state() == State.FAILING && status.lagMs() > 0);
        return known ? status.lagMs() : null;
    }

    /** How much further the pipeline may fall behind before the source may discard what it has not applied. */
    public static @Nullable Long retentionLeftSeconds(PipelineStatus status) {
        Long retention = status.gauges().get(RETENTION);
        return retention == null ? null : Math.max(0, retention - status.lagMs() / 1000);
    }

    /** How far a pass has come, from 0 to 1. The rows are estimated, so only its end makes it whole. */
    public static double share(PassStatus pass) {
        double read = pass.table() == null ? 1 : (double) pass.rows() / Math.max(1, pass.estimatedRows());
        return Math.min(0.99, read);
    }

    /** Whether the status repeats the figures of another process. */
    public static boolean isSecondHand(PipelineStatus status) {
        return status.state() == State.STANDBY || status.state() == State.SUPERSEDED;
    }
}
