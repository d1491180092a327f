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
import dev.instep.engine.status.Report;
import dev.instep.engine.support.Edges;
import dev.instep.engine.support.Json;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which pass runs. Loads, repairs and removals come first; then one request at a time; and when nothing else
 * wants the source, the audit.
 */
public final class Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    /** From this many differences on, a view is repaired at full speed rather than at the audit's. */
    private static final int AUDIT_ALARM = 100;

    private final PipelineSpec spec;
    private final Blueprint blueprint;
    private final Follower follower;
    private final Agenda agenda;
    private final Journal journal;
    private final Chronicle chronicle;
    private final Tuning tuning;
    private final Edges edges;
    private final Manifest manifest;
    private final Purge purge;
    private final Rate loadRate;
    private final Map<Progress, Pass> required = new LinkedHashMap<>();
    private final Set<View> alarmed = new HashSet<>();
    private @Nullable Asked asked;
    private @Nullable Pass audit;
    private long auditAtMs;
    private long mended;

    /**
     * A request that has been taken up.
     *
     * @param caughtUp whether the log is applied up to the request. Before that, an older logged row could prevail over
     *     a write that was never logged.
     */
    private record Asked(String id, Request request, Pass pass, BooleanSupplier caughtUp) {
        String purpose() {
            return request.mend() ? "mend" : "verify";
        }
    }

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
        this.blueprint = blueprint;
        this.manifest = manifest;
        this.follower = follower;
        this.agenda = agenda;
        this.journal = journal;
        this.chronicle = chronicle;
        this.tuning = tuning;
        this.edges = edges;
        this.purge = new Purge(manifest.retired(), manifest.views(), tuning.chunkRows());
        this.loadRate = new Rate(spec.loadRate(), edges);
        long last = agenda.auditedAtMs();
        this.auditAtMs = Math.min(last == 0 ? Long.MAX_VALUE : last, edges.nowMs()) + tuning.auditIntervalMs();
    }

    /** Does a bounded amount of work, and tells whether there was any to do. */
    public boolean step() {
        if (!agenda.settled()) {
            suspendAudit();
            if (asked != null) {
                // Until the repair ends, it would take lagging rows for differences.
                asked.pass.suspend();
            }
            boolean worked = stepRequired();
            return stepPurge() || worked;
        }
        if (asked != null) {
            suspendAudit();
            return stepAsked(asked);
        }
        return stepAudit();
    }

    private boolean stepRequired() {
        boolean worked = false;
        for (Progress progress : List.copyOf(agenda.passes())) {
            Pass pass = required.computeIfAbsent(
                    progress,
                    unused -> new Pass(
                            progress,
                            true,
                            blueprint,
                            follower,
                            new Pace(loadRate, spec.memoryLimit(), tuning, edges)));
            worked |= advance(pass);
            if (pass.done()) {
                required.remove(progress);
                tellEnd(pass.account(pass.requiredPurpose(), pass.why(), false));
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

    private void tellEnd(Chronicle.Account account) {
        chronicle.met(account, edges.nowMs());
        chronicle.ended(account, edges.nowMs());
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

    private boolean advance(Pass pass) {
        boolean worked = pass.step();
        mended += pass.takeMended();
        return worked;
    }

    /** Takes up a request, or drops one that was withdrawn. */
    public void readMail() {
        Target target = journal.target();
        Map<String, Request> pending = new TreeMap<>();
        target.mailbox()
                .pending()
                .forEach((id, json) -> Json.read(json, Request.class)
                        .filter(request -> request.expiresAtMs() > target.clockMs())
                        .ifPresentOrElse(
                                request -> pending.put(id, request),
                                () -> target.mailbox().withdraw(id)));
        if (asked != null && !pending.containsKey(asked.id)) {
            asked.pass.suspend();
            asked = null;
        }
        if (asked == null && agenda.settled()) {
            pending.entrySet().stream().findFirst().ifPresent(first -> start(first.getKey(), first.getValue()));
        }
    }

    private void start(String id, Request request) {
        Pace pace = new Pace(loadRate, request.mend() ? spec.memoryLimit() : Double.POSITIVE_INFINITY, tuning, edges);
        asked = new Asked(
                id,
                request,
                new Pass(
                        Progress.checking(request.views(blueprint), "asked for"),
                        request.mend(),
                        blueprint,
                        follower,
                        pace),
                follower.catchUp());
    }

    private boolean stepAsked(Asked current) {
        if (!current.pass.done()) {
            return current.caughtUp.getAsBoolean() && advance(current.pass);
        }
        // Proves that the lease was held throughout, so that no other writer's changes were taken for differences.
        journal.commit(List.of());
        Target target = journal.target();
        if (agenda.settled() && !journal.hasDamage()) {
            Report report = current.pass
                    .findings()
                    .report(spec.name(), current.request.mend(), current.request.views(blueprint));
            target.mailbox().answer(current.id, Json.write(report));
            tellEnd(current.pass.account(current.purpose(), null, current.request.view() == null));
            asked = null;
        }
        return true;
    }

    private boolean stepAudit() {
        Progress progress = agenda.audit();
        if (spec.auditRate() == 0 || (progress == null && edges.nowMs() < auditAtMs) || !follower.isAtEase()) {

            return false;
        }
        if (audit == null) {
            Pace pace = new Pace(new Rate(spec.auditRate(), edges), spec.memoryLimit(), tuning, edges);
            audit = new Pass(progress == null ? agenda.startAudit() : progress, true, blueprint, follower, pace);
        }
        Pass pass = audit;
        List<View> views = List.copyOf(pass.progress().views().keySet());
        long mendedBefore = mended;
        if (!advance(pass) && !pass.done()) {
            return false;
        }
        if (mended > mendedBefore) {
            chronicle.met(pass.account("audit", null, true), edges.nowMs());
        }
        for (View view : views) {
            Report.ViewReport found = pass.findings().report(view);
            if ((found.state() > 0 || found.differences() >= AUDIT_ALARM) && alarmed.add(view)) {
                // The audit goes on after the repair, as the other views may be damaged too.
                agenda.viewDoubted(view, "the audit found it damaged");
            }
        }
        if (pass.done()) {
            endAudit(pass, views);
        }
        return true;
    }

    private void endAudit(Pass pass, List<View> views) {
        views.stream()
                .map(pass.findings()::report)
                .filter(found -> found.differences() > 0)
                .forEach(found -> LOG.warn(
                        "{}: the audit mended {} differences in '{}': {}",
                        spec.name(),
                        found.differences(),
                        found.view(),
                        String.join("; ", found.examples())));
        pass.suspend();
        audit = null;
        alarmed.clear();
        agenda.endAudit(edges.nowMs());
        chronicle.ended(pass.account("audit", null, true), edges.nowMs());
        auditAtMs = edges.nowMs() + tuning.auditIntervalMs();
    }

    private void suspendAudit() {
        if (audit != null) {
            audit.suspend();
        }
    }

    /** When a pass that is waiting for time to pass can go on. */
    public long wakeAtMs() {
        return Math.min(
                required.values().stream().mapToLong(Pass::wakeAtMs).min().orElse(Long.MAX_VALUE),
                Math.min(
                        asked == null ? Long.MAX_VALUE : asked.pass.wakeAtMs(),
                        audit == null ? Long.MAX_VALUE : audit.wakeAtMs()));
    }

    /** The entries that passes have mended. */
    public long mended() {
        return mended;
    }

    /** The passes under way; {@code estimate} guesses at the rows of some views' tables. */
    public List<PipelineStatus.PassStatus> status(ToLongFunction<Progress> estimate) {
        List<PipelineStatus.PassStatus> passes = new ArrayList<>();
        required.forEach(
                (progress, pass) -> passes.add(pass.status(pass.requiredPurpose(), estimate.applyAsLong(progress))));
        if (asked != null) {
            passes.add(asked.pass.status(asked.purpose(), estimate.applyAsLong(asked.pass.progress())));
        }
        if (audit != null) {
            passes.add(audit.status("audit", estimate.applyAsLong(audit.progress())));
        }
        return passes;
    }
}
