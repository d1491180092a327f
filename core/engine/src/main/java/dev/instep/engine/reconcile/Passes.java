package dev.instep.engine.reconcile;

import dev.instep.engine.agenda.Progress;
import dev.instep.engine.log.Follower;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.support.Edges;
import dev.instep.engine.view.Blueprint;

/** Starts and advances one session's passes, and counts what they mend. */
final class Passes {
    private final PipelineSpec spec;
    private final Blueprint blueprint;
    private final Follower follower;
    private final Tuning tuning;
    private final Edges edges;
    private final Rate loadRate;
    private long mended;

    Passes(PipelineSpec spec, Blueprint blueprint, Follower follower, Tuning tuning, Edges edges) {
        this.spec = spec;
        this.blueprint = blueprint;
        this.follower = follower;
        this.tuning = tuning;
        this.edges = edges;
        this.loadRate = new Rate(spec.loadRate(), edges);
    }

    /** A pass that shares the load's rate with the others. */
    Pass start(Progress progress, boolean mend) {
        return start(progress, mend, loadRate);
    }

    Pass start(Progress progress, boolean mend, Rate rate) {
        Pace pace = new Pace(rate, mend ? spec.memoryLimit() : Double.POSITIVE_INFINITY, tuning, edges);
        return new Pass(progress, mend, blueprint, follower, pace);
    }

    boolean advance(Pass pass) {
        boolean worked = pass.step();
        mended += pass.takeMended();
        return worked;
    }

    long mended() {
        return mended;
    }
}
