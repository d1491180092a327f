package dev.instep.engine.reconcile;

import dev.instep.engine.agenda.Agenda;
import dev.instep.engine.agenda.Progress;
import dev.instep.engine.log.Follower;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Journal;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Edges;
import dev.instep.engine.view.Blueprint;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which pass runs. Loads, repairs and removals come first; then one request at a time; and when nothing else
 * wants the source, the audit.
 */
public final class Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    private final PipelineSpec spec;
    private final Agenda agenda;
    private final Journal journal;
    private final Chronicle chronicle;
    private final Edges edges;
    private final Manifest manifest;
    private final Purge purge;
    private final Passes passes;
    private final Requests requests;
    private final Audit audit;
    private final Map<Progress, Pass> required = new LinkedHashMap<>();

    public Reconciler(
            PipelineSpec spec,
            Blueprint blueprint,
            Manifest manifest,
            Follower follower,
            Agenda agenda,
            Journal journal,
            Chronicle chronicle,
            Tuning tuning,
            Edges edges) {
        this.spec = spec;
        this.manifest = manifest;
        this.agenda = agenda;
        this.journal = journal;
        this.chronicle = chronicle;
        this.edges = edges;
        this.purge = new Purge(manifest.retired(), manifest.views(), tuning.chunkRows());
        this.passes = new Passes(spec, blueprint, follower, tuning, edges);
        this.requests = new Requests(spec, blueprint, passes, follower, agenda, journal, chronicle, edges);
        this.audit = new Audit(spec, passes, follower, agenda, chronicle, tuning, edges);
    }

    /** Does a bounded amount of work, and tells whether there was any to do. */
    public boolean step() {
        if (!agenda.settled()) {
            audit.suspend();
            // Until the repair ends, a request would take lagging rows for differences.
            requests.suspend();
            boolean worked = stepRequired();
            return stepPurge() || worked;
        }
        if (requests.isBusy()) {
            audit.suspend();
            return requests.step();
        }
        return audit.step();
    }

    private boolean stepRequired() {
        boolean worked = false;
        for (Progress progress : List.copyOf(agenda.passes())) {
            Pass pass = required.computeIfAbsent(progress, unused -> passes.start(progress, true));
            worked |= passes.advance(pass);
            if (pass.done()) {
                required.remove(progress);
                chronicle.metAndEnded(pass.account(pass.requiredPurpose(), pass.why(), false), edges.nowMs());
                if (agenda.settled()) {
                    LOG.info(
                            "{}: every view is complete, after {} rows; following the log",
                            spec.name(),
                            progress.rows());
                }
            }
        }
        return worked;
    }

    private boolean stepPurge() {
        if (purge.done()) {
            return false;
        }
        List<Writes> removals = purge.next(journal.target());
        if (purge.done()) {
            agenda.retiredRemoved();
            journal.note(manifest.with(manifest.views(), List.of()));
        }
        if (purge.done() || !removals.isEmpty()) {
            journal.commit(removals);
        }
        return true;
    }

    /** Takes up a request, or drops one that was withdrawn. */
    public void readMail() {
        requests.readMail();
    }

    /** When a pass that is waiting for time to pass can go on. */
    public long wakeAtMs() {
        return Math.min(
                required.values().stream().mapToLong(Pass::wakeAtMs).min().orElse(Long.MAX_VALUE),
                Math.min(requests.wakeAtMs(), audit.wakeAtMs()));
    }

    /** The entries that passes have mended. */
    public long mended() {
        return passes.mended();
    }

    /** The passes under way; {@code estimate} guesses at the rows of some views' tables. */
    public List<PipelineStatus.PassStatus> status(ToLongFunction<Progress> estimate) {
        List<PipelineStatus.PassStatus> all = new ArrayList<>();
        required.forEach(
                (progress, pass) -> all.add(pass.status(pass.requiredPurpose(), estimate.applyAsLong(progress))));
        requests.status(estimate).ifPresent(all::add);
        audit.status(estimate).ifPresent(all::add);
        return all;
    }
}
