package dev.instep.app.run;

import dev.instep.engine.Controls;
import dev.instep.engine.Links;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the pipelines of a file before any of them writes. */
public final class Preflight {
    private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

    /** How long to wait while no pipeline could start anyway. */
    private static final long FIRST_ANSWER_MS = 15_000;

    /** How long the other checks are waited for once the first has had its servers' answers. */
    private static final long GRACE_MS = 5000;

    private Preflight() {}

    /**
     * Logs the warnings. A pipeline whose server is unreachable or slow is left to check itself when it can.
     *
     * @throws RefusedException with the errors of all pipelines
     */
    public static void check(List<PipelineSpec> specs, boolean sourceMoved) {
        List<CompletableFuture<List<Problem>>> checks = specs.stream()
                .map(spec -> Tasks.start(
                        spec.name() + "-check", () -> new Controls(spec, Links.of(spec)).check(sourceMoved)))
                .toList();
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        for (CompletableFuture<List<Problem>> check : checks) {
            CompletableFuture<Void> unused = check.thenRun(() -> answered.complete(true));
        }
        Tasks.endsWithin(CompletableFuture.anyOf(answered, Tasks.all(checks)), FIRST_ANSWER_MS);
        Tasks.endsWithin(Tasks.all(checks), GRACE_MS);
        List<Problem> errors = new ArrayList<>();
        List<PipelineSpec> checked = new ArrayList<>();
        for (int i = 0; i < specs.size(); i++) {
            PipelineSpec spec = specs.get(i);
            if (!checks.get(i).isDone()) {
                LOG.warn("{}: its servers are slow to answer, so it starts when its checks have passed", spec.name());
                continue;
            }
            for (Problem problem : problems(checks.get(i), () -> checked.add(spec))) {
                if (problem.fatal()) {
                    errors.add(Problem.error(spec.name() + ": " + problem.cause(), problem.cure()));
                } else {
                    LOG.warn("{}: {}", spec.name(), problem);
                }
            }
        }
        errors.addAll(Controls.checkTogether(checked));
        RefusedException.throwIfFatal(errors);
    }

    private static List<Problem> problems(CompletableFuture<List<Problem>> check, Runnable answered) {
        try {
            List<Problem> problems = Tasks.result(check);
            answered.run();
            return problems;
        } catch (RefusedException e) {
            return e.problems();
        } catch (UnavailableException e) {
            // The pipeline meets the same outage in a moment, and tells of it.
            return List.of();
        }
    }
}
