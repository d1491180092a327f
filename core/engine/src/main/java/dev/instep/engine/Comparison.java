package dev.instep.engine;

import dev.instep.engine.pipeline.Admission;
import dev.instep.engine.reconcile.Pass;
import dev.instep.engine.reconcile.Request;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.state.Arrival;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Freshness;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.status.History;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.Purpose;
import dev.instep.engine.status.Report;
import dev.instep.engine.support.Json;
import dev.instep.engine.support.Threads;
import dev.instep.engine.view.View;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.remote.Relay;
import dev.instep.spi.remote.SiteStatus;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gets one comparison made: by the pipeline's writer if there is one, else by this process. */
final class Comparison {
    private static final long POLL_MS = 20;
    private static final long PROGRESS_MS = 200;
    private static final long RENEW_MS = 2000;
    private static final long REQUEST_LIFE_MS = 30_000;

    /** How long a writer may be failing before its answer is given up on. */
    private static final long FAILING_MS = 30_000;

    /** Longer than a site waits between two attempts to connect. */
    private static final long LINK_DOWN_MS = 15_000;

    private final PipelineSpec spec;
    private final Links links;
    private final Request request;
    private final Consumer<PipelineStatus> progress;
    private final Threads threads;
    private final Target target;
    private final String id = UUID.randomUUID().toString();
    private long linkedAtMs;
    private long toldAtMs;
    private long postedAtMs;
    private @Nullable Report report;

    Comparison(
            PipelineSpec spec,
            Links links,
            Request request,
            Consumer<PipelineStatus> progress,
            Threads threads,
            Target target) {
        this.spec = spec;
        this.links = links;
        this.request = request;
        this.progress = progress;
        this.threads = threads;
        this.target = target;
        this.linkedAtMs = threads.nowMs();
    }

    Report run() {
        while (report == null) {
            StoredState state = target.state();
            Manifest.read(state.manifest())
                    .ifPresent(stored ->
                            RefusedException.throwIfFatal(Admission.mistakenIdentity(spec, stored, false, List.of())));
            if (Freshness.hasWriter(state, links.tuning().leaseMs())) {
                askWriter();
            } else if (request.mend()) {
                requireSameFile(state);
                becomeWriter();
            } else {
                compareAlone(state);
            }
        }
        target.mailbox().withdraw(id);
        Relay relay = target.relay();
        if (relay != null && request.mend()) {
            deliver(relay);
        }
        return report;
    }

    /** A site's repair is done once the central store has it. */
    private void deliver(Relay relay) {
        long queued = relay.delivery().queued();
        relay.start();
        while (relay.delivery().confirmed() < queued) {
            requireLink();
            threads.idle(POLL_MS);
        }
        SiteStatus site = relay.delivery().site();
        if (site.rejected() > 0 || site.heldDeletes() > 0) {
            throw new UnavailableException("The central store still differs. " + site.problem());
        }
    }

    /** A site's comparison needs its hub, and waits only briefly for a link that is down. */
    private void requireLink() {
        try {
            new Arrival(target.relay()).requireLink();
            linkedAtMs = threads.nowMs();
        } catch (UnavailableException | RefusedException e) {
            if (threads.nowMs() - linkedAtMs > LINK_DOWN_MS) {
                throw abandoned(e);
            }
        }
    }

    /** Never does the work itself. */
    void runInWriter() {
        askWriter();
        target.mailbox().withdraw(id);
    }

    /** Returns without a report if the writer goes away. */
    private void askWriter() {
        long workingAtMs = threads.nowMs();

        while (!isAnswered()) {
            StoredState state = target.state();
            if (!Freshness.hasWriter(state, links.tuning().leaseMs())) {
                target.mailbox().withdraw(id);
                postedAtMs = 0;
                return;
            }
            requireSameFile(state);
            PipelineStatus status = Checkpoint.status(state)
                    .orElse(PipelineStatus.of(spec.name(), PipelineStatus.State.STARTING, null));
            if (status.state() != PipelineStatus.State.FAILING) {
                workingAtMs = threads.nowMs();
            } else if (threads.nowMs() - workingAtMs > FAILING_MS) {
                throw abandoned(new UnavailableException("The running pipeline is failing: " + status.detail()));
            }
            keepPosted();
            tell(() -> status);
            threads.idle(POLL_MS);
        }
    }

    /** Only a run brings a file into force: any other command would remove the views that its own file lacks. */
    private void requireSameFile(StoredState state) {
        if (Manifest.read(state.manifest())
                .filter(stored -> !stored.file().equals(Manifest.fileOf(spec)))
                .isPresent()) {
            throw abandoned(new RefusedException(
                    "The pipeline '" + spec.name() + "' was last run with other views than this file has.",
                    "Use the file that it runs, or start 'instep run' with this one first."));
        }
    }

    /** A flush loses the request, and the writer drops one that nobody renews. */
    private void keepPosted() {
        if (threads.nowMs() - postedAtMs > RENEW_MS) {
            target.mailbox().post(id, Json.write(request.until(target.clockMs() + REQUEST_LIFE_MS)));
            postedAtMs = threads.nowMs();
        }
    }

    private RuntimeException abandoned(RuntimeException why) {
        target.mailbox().withdraw(id);
        return why;
    }

    private void becomeWriter() {
        RefusedException.throwIfFatal(new Controls(spec, links).check(false));
        keepPosted();
        Runner runner = new Runner(spec, links, false);
        runner.runUntil(() -> {
            tell(runner::status);
            if (isAnswered() || runner.status().state() == PipelineStatus.State.SUPERSEDED) {
                return true;
            }
            keepPosted();
            return false;
        });
    }

    private boolean isAnswered() {
        if (report == null) {
            report = Json.read(target.mailbox().answerTo(id).orElse(null), Report.class)
                    .orElse(null);
        }
        return report != null;
    }

    private void compareAlone(StoredState before) {
        try (Source source = links.source().get()) {
            StillComparison comparison = new StillComparison(spec, source, target, links.tuning(), threads);
            List<View> views = request.views(comparison.blueprint());
            long rows = comparison.estimateRows(views);
            Pass done = comparison.run(
                    views,
                    spec.loadRate(),
                    pass -> tell(() -> new PipelineStatus(
                            spec.name(),
                            PipelineStatus.State.STOPPED,
                            null,
                            null,
                            null,
                            0,
                            0,
                            0,
                            0,
                            0,
                            List.of(),
                            List.of(pass.status(Purpose.VERIFY, rows)),
                            Map.of(),
                            History.NONE)));
            // A writer that started meanwhile would have made false alarms.
            StoredState after = target.state();
            if (after.fields().equals(before.fields())
                    && !Freshness.hasWriter(after, links.tuning().leaseMs())) {
                report = done.findings().report(spec.name(), false, views);
            }
        }
    }

    private void tell(Supplier<PipelineStatus> status) {
        if (threads.nowMs() - toldAtMs >= PROGRESS_MS) {
            toldAtMs = threads.nowMs();
            requireLink();
            progress.accept(status.get());
        }
    }
}
