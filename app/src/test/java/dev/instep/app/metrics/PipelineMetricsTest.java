package dev.instep.app.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.engine.status.History;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.PipelineStatus.PassStatus;
import dev.instep.engine.status.PipelineStatus.State;
import dev.instep.engine.status.Purpose;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PipelineMetricsTest {
    @Test
    void auditCoverageRisesFromNothingToAll() {
        assertThat(coverage(0)).isZero();
        assertThat(coverage(0, new PassStatus(Purpose.AUDIT, List.of(), "users", 250, 1000, null)))
                .isEqualTo(0.25);
        assertThat(coverage(0, new PassStatus(Purpose.AUDIT, List.of(), null, 900, 1000, null)))
                .isEqualTo(0.99);
        assertThat(coverage(5000)).isEqualTo(1);
    }

    @Test
    void aStandbyRepeatsTheWritersLagButNotItsCounts() {
        assertThat(samples(State.FOLLOWING, 0)).containsKeys("instep_lag_seconds", "instep_changes");
        assertThat(samples(State.STANDBY, 0)).containsKey("instep_lag_seconds").doesNotContainKey("instep_changes");
    }

    private static double coverage(long auditedAtMs, PassStatus... passes) {
        MetricSnapshot coverage = samples(State.FOLLOWING, auditedAtMs, passes).get("instep_audit_coverage_ratio");
        return ((GaugeSnapshot) coverage).getDataPoints().get(0).getValue();
    }

    private static Map<String, MetricSnapshot> samples(State state, long auditedAtMs, PassStatus... passes) {
        PipelineStatus status = new PipelineStatus(
                "shop",
                state,
                null,
                "web",
                "1",
                0,
                9,
                0,
                0,
                auditedAtMs,
                List.of(),
                List.of(passes),
                Map.of(),
                History.NONE);
        Families families = new Families();
        new PipelineMetrics(status, true, families).write();
        return families.snapshots()
                .collect(Collectors.toMap(each -> each.getMetadata().getName(), each -> each));
    }
}
