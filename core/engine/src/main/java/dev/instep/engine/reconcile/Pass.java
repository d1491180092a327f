package dev.instep.engine.reconcile;

import dev.instep.engine.agenda.Progress;
import dev.instep.engine.log.Vantage;
import dev.instep.engine.state.Due;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.Purpose;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.View;
import dev.instep.spi.row.Table;
import dev.instep.spi.target.Space;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One reconcile of some views: a scan of their tables, then a sweep of their entries. Nothing is emptied first. */
public final class Pass {
    private final Progress progress;
    private final Pace pace;
    private final Outcome outcome;
    private final Brake brake;
    private final Phase scan;
    private final Phase sweep;
    private final Map<View, Due> atStart;
    private final Vantage vantage;
    private @Nullable BooleanSupplier ready;

    /**
     * Takes up a pass where its progress stands.
     *
     * @param mends whether differences are written as well as counted
     */
    public Pass(Progress progress, boolean mends, Blueprint blueprint, Vantage vantage, Pace pace) {
        this.progress = progress;
        this.atStart = new LinkedHashMap<>(progress.views());
        this.pace = pace;
        this.brake = new Brake(progress, mends, blueprint, vantage, pace);
        this.outcome = new Outcome(vantage, mends, atStart, brake);
        this.vantage = vantage;
        this.scan = new Scan(progress, blueprint, vantage, pace, outcome);
        this.sweep = new Sweep(progress, blueprint, vantage, pace, outcome);
    }

    /** Does a bounded amount of work, and tells whether there was any to do. */
    public boolean step() {
        if (done() || !isReady()) {
            return false;
        }
        boolean worked = (!progress.scanning().isEmpty() ? scan : brake.mustCount(outcome) ? brake : sweep).step();
        if (done()) {
            brake.passEnded();
        }
        return worked;
    }

    /** Lets it delete any number of a site's central documents. */
    void liftBrake() {
        brake.lift();
    }

    private boolean isReady() {
        if (ready == null) {
            // A table's views are read together, so all are compared if one is.
            Set<Table> dirty = atStart.entrySet().stream()
                    .filter(view -> view.getValue().dirty())
                    .map(view -> view.getKey().table())
                    .collect(Collectors.toSet());
            List<Space> compared = atStart.keySet().stream()
                    .filter(view -> dirty.contains(view.table()))
                    .map(view -> view.spaces().visible())
                    .filter(Objects::nonNull)
                    .toList();
            ready = compared.isEmpty() ? () -> true : vantage.target().readyToCompare(compared, progress.isCheck());
        }
        return ready.getAsBoolean();
    }

    public boolean done() {
        return progress.done();
    }

    /** When it can go on, if it is waiting for time to pass. */
    public long wakeAtMs() {
        return pace.wakeAtMs();
    }

    public Findings findings() {
        return outcome.findings();
    }

    public long rows() {
        return progress.rows();
    }

    Progress progress() {
        return progress;
    }

    long takeMended() {
        return outcome.takeMended();
    }

    void suspend() {
        scan.suspend();
        brake.suspend();
        sweep.suspend();
    }

    /** What a pass that the agenda requires is for. */
    Purpose requiredPurpose() {
        return atStart.values().stream().anyMatch(Due::loading) ? Purpose.LOAD : Purpose.REPAIR;
    }

    /** Why the agenda requires it. */
    @Nullable
    String why() {
        return atStart.values().stream().map(Due::why).findFirst().orElse(null);
    }

    Chronicle.Account account(Purpose purpose, @Nullable String why, boolean whole) {
        return new Chronicle.Account(
                purpose,
                why,
                whole,
                progress.rows(),
                atStart.keySet().stream().map(findings()::report).toList());
    }

    public PipelineStatus.PassStatus status(Purpose purpose, long estimatedRows) {
        return new PipelineStatus.PassStatus(
                purpose,
                progress.views().keySet().stream()
                        .filter(view -> view.kind() != null)
                        .map(View::name)
                        .toList(),
                progress.scanning().stream()
                        .findFirst()
                        .map(view -> view.table().name())
                        .orElse(null),
                progress.rows(),
                Math.max(progress.rows(), estimatedRows),
                pace.paused());
    }
}
