package dev.instep.engine.reconcile;

import dev.instep.engine.agenda.Agenda;
import dev.instep.engine.agenda.Progress;
import dev.instep.engine.log.Follower;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.Purpose;
import dev.instep.engine.status.Report;
import dev.instep.engine.support.Edges;
import dev.instep.engine.view.View;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The slow pass over every view that comes round again and again: when it runs, and what its findings lead to. */
final class Audit {
    private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

    /** From this many differences on, a view is repaired at full speed rather than at the audit's. */
    private static final int ALARM = 100;

    private final PipelineSpec spec;
    private final Passes passes;
    private final Follower follower;
    private final Agenda agenda;
    private final Chronicle chronicle;
    private final Tuning tuning;
    private final Edges edges;
    private final Set<View> alarmed = new HashSet<>();
    private @Nullable Pass current;
    private long dueAtMs;

    Audit(
            PipelineSpec spec,
            Passes passes,
            Follower follower,
            Agenda agenda,
            Chronicle chronicle,
            Tuning tuning,
            Edges edges) {
        this.spec = spec;
        this.passes = passes;
        this.follower = follower;
        this.agenda = agenda;
        this.chronicle = chronicle;
        this.tuning = tuning;
        this.edges = edges;
        long last = agenda.auditedAtMs();
        this.dueAtMs = Math.min(last == 0 ? Long.MAX_VALUE : last, edges.nowMs()) + tuning.auditIntervalMs();
    }

    boolean step() {
        Progress progress = agenda.audit();
        // Only a log that covers what a read saw makes one look enough.
        if (spec.auditRate() == 0
                || spec.hasOrigin()
                || (progress == null && edges.nowMs() < dueAtMs)
                || !follower.isAtEase()) {
            return false;
        }
        if (current == null) {
            current = passes.start(
                    progress == null ? agenda.startAudit() : progress, true, new Rate(spec.auditRate(), edges));
        }
        Pass pass = current;
        List<View> views = List.copyOf(pass.progress().views().keySet());
        long mendedBefore = passes.mended();
        if (!passes.advance(pass) && !pass.done()) {
            return false;
        }
        if (passes.mended() > mendedBefore) {
            chronicle.met(pass.account(Purpose.AUDIT, null, true), edges.nowMs());
        }
        for (View view : views) {
            Report.ViewReport found = pass.findings().report(view);
            if ((found.state() > 0 || found.differences() >= ALARM) && alarmed.add(view)) {
                // The audit goes on after the repair, as the other views may be damaged too.
                agenda.viewDoubted(view, "the audit found it damaged");
            }
        }
        if (pass.done()) {
            end(pass, views);
        }
        return true;
    }

    private void end(Pass pass, List<View> views) {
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
        current = null;
        alarmed.clear();
        agenda.endAudit(edges.nowMs());
        chronicle.ended(pass.account(Purpose.AUDIT, null, true), edges.nowMs());
        dueAtMs = edges.nowMs() + tuning.auditIntervalMs();
    }

    void suspend() {
        if (current != null) {
            current.suspend();
        }
    }

    long wakeAtMs() {
        return current == null ? Long.MAX_VALUE : current.wakeAtMs();
    }

    Optional<PipelineStatus.PassStatus> status(ToLongFunction<Progress> estimate) {
        return Optional.ofNullable(current)
                .map(pass -> pass.status(Purpose.AUDIT, estimate.applyAsLong(pass.progress())));
    }
}
