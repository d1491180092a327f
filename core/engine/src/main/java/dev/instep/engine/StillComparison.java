package dev.instep.engine;

import dev.instep.engine.agenda.Progress;
import dev.instep.engine.join.Tables;
import dev.instep.engine.reconcile.Pace;
import dev.instep.engine.reconcile.Pass;
import dev.instep.engine.reconcile.Rate;
import dev.instep.engine.reconcile.StillVantage;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.support.Threads;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.Footprint;
import dev.instep.engine.view.View;
import dev.instep.spi.RefusedException;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Compares a target with its source as both are now, without the lease. Unapplied changes count as differences. */
final class StillComparison {
    private static final long LONGEST_IDLE_MS = 200;

    private final Source source;
    private final Target target;
    private final Tuning tuning;
    private final Threads threads;
    private final Blueprint blueprint;

    StillComparison(PipelineSpec spec, Source source, Target target, Tuning tuning, Threads threads) {
        this.source = source;
        this.target = target;
        this.tuning = tuning;
        this.threads = threads;
        this.blueprint = Blueprint.compile(spec.views(), source);
        RefusedException.throwIfFatal(blueprint.problems());
        blueprint.limitTo(target);
        List<Footprint> stored =
                Manifest.read(target.state().manifest()).map(Manifest::views).orElse(List.of());
        stored.forEach(
                earlier -> Optional.ofNullable(blueprint.view(earlier.id())).ifPresent(view -> view.succeed(earlier)));
    }

    Blueprint blueprint() {
        return blueprint;
    }

    long estimateRows(List<View> views) {
        return views.stream()
                .map(View::table)
                .distinct()
                .mapToLong(new Tables(blueprint, source)::estimateRows)
                .sum();
    }

    /**
     * Gives the pass when it is done.
     *
     * @param rate rows a second; 0 for no limit
     * @param afterStep may hold the pass up, or end it by throwing
     */
    Pass run(List<View> views, int rate, Consumer<Pass> afterStep) {
        Pass pass = new Pass(
                Progress.checking(views, "asked for"),
                false,
                blueprint,
                new StillVantage(blueprint, source, target, threads),
                new Pace(new Rate(rate, threads), Double.POSITIVE_INFINITY, tuning, threads));
        while (!pass.done()) {
            threads.idle(pass.step() ? 0 : Math.max(0, Math.min(LONGEST_IDLE_MS, pass.wakeAtMs() - threads.nowMs())));
            afterStep.accept(pass);
        }
        return pass;
    }
}
