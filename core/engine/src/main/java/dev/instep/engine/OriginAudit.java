package dev.instep.engine;

import dev.instep.engine.pipeline.Pipeline;
import dev.instep.engine.reconcile.Pass;
import dev.instep.engine.reconcile.Recurrence;
import dev.instep.engine.reconcile.Request;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus.State;
import dev.instep.engine.status.Purpose;
import dev.instep.engine.support.Threads;
import dev.instep.engine.view.View;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Target;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The audit of a pipeline whose log trails its origin by an unknown time. It only looks, and asks the writer to mend a
 * view whose differences stay. It has a thread and links of its own, so it goes on while runs share the partitions, and
 * an origin that is down holds no change back.
 */
final class OriginAudit implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OriginAudit.class);
    private static final long LOOK_MS = 250;
    private static final Duration CATCH_UP = Duration.ofMinutes(1);

    private final PipelineSpec spec;
    private final Links links;
    private final Pipeline pipeline;
    private final Threads threads;
    private final Thread thread;
    private final Map<String, Recurrence> recurrences = new HashMap<>();

    OriginAudit(PipelineSpec spec, Links links, Pipeline pipeline) {
        this.spec = spec;
        this.links = links;
        this.pipeline = pipeline;
        this.threads = new Threads(spec.name() + "-audit");
        this.thread = Threads.daemon(this::run, spec.name() + "-audit");
    }

    void start() {
        if (spec.auditRate() > 0 && spec.hasOrigin()) {
            thread.start();
        }
    }

    private void run() {
        String told = "";
        while (!thread.isInterrupted()) {
            try {
                rest();
                // What the topics hold and the views lack would come up in pass after pass.
                if (isFollowing() && new Controls(spec, links).await(CATCH_UP).isEmpty()) {
                    audit();
                }
                told = "";
            } catch (CancellationException deposed) {
                recurrences.clear();
            } catch (RuntimeException e) {
                if (!thread.isInterrupted() && !told.equals(e.toString())) {
                    LOG.warn("{}: the audit failed, and will start again: {}", spec.name(), e.getMessage());
                }
                told = e.toString();
            }
        }
    }

    private void rest() {
        long dueAtMs = threads.nowMs() + links.tuning().auditIntervalMs();
        while (threads.nowMs() < dueAtMs) {
            threads.idle(Math.max(0, dueAtMs - threads.nowMs()));
        }
    }

    private boolean isFollowing() {
        return pipeline.status().state() == State.FOLLOWING;
    }

    /** A view that is being loaded or repaired is known to differ, and a standby does not audit. */
    private void awaitFollowing() {
        while (!isFollowing()) {
            if (Set.of(State.STANDBY, State.SUPERSEDED)
                    .contains(pipeline.status().state())) {
                throw new CancellationException();
            }
            threads.idle(LOOK_MS);
        }
    }

    private void audit() {
        try (Source source = links.source().get();
                Target target = links.target().get()) {
            StillComparison comparison = new StillComparison(spec, source, target, links.tuning(), threads);
            // Mending where a stream's rows are would put that ahead of its entries.
            List<View> views = comparison.blueprint().views().stream()
                    .filter(view -> view.kind() != null && !view.isHistory())
                    .toList();
            Pass pass = comparison.run(views, spec.auditRate(), unused -> awaitFollowing());
            boolean decided = true;
            for (View view : views) {
                Recurrence recurrence = recurrences.computeIfAbsent(view.name(), unused -> new Recurrence());
                switch (recurrence.after(pass.findings().marks(view))) {
                    case SOUND -> {}
                    case UNDECIDED -> decided = false;
                    case DAMAGED -> mend(view, pass.findings().report(view).examples(), target);
                }
            }
            if (decided) {
                pipeline.audited(new Chronicle.Account(Purpose.AUDIT, null, true, pass.rows(), List.of()));
            }
        }
    }

    private void mend(View view, List<String> examples, Target target) {
        LOG.warn(
                "{}: repairing '{}': it keeps differing from the origin ({}). Either the topic's producer has stalled or left changes out, or another client wrote to the view.",
                spec.name(),
                view.name(),
                String.join("; ", examples));
        new Comparison(spec, links, new Request(true, view.name()), status -> {}, threads, target).runInWriter();
    }

    @Override
    public void close() {
        thread.interrupt();
        threads.close();
    }
}
