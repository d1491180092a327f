package dev.instep.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.app.metrics.Readings;
import dev.instep.engine.status.History;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.PipelineStatus.PassStatus;
import dev.instep.engine.status.PipelineStatus.State;
import dev.instep.engine.status.PipelineStatus.ViewState;
import dev.instep.engine.status.PipelineStatus.ViewStatus;
import dev.instep.engine.status.Purpose;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PanelTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            FOLLOWING,   900, LIVE,      0,         , GOOD, In step
            STANDBY,       0, LIVE,      0,         , GOOD, In step
            STANDBY,       0, LOADING,   0,         , BUSY, Loading
            REPAIRING,     0, REPAIRING, 0,         , BUSY, Repairing
            LOADING,       0, LOADING,   0, No room., WARN, Paused
            FOLLOWING,     0, LIVE,      2,         , WARN, Rows set aside
            FOLLOWING,  5000, LIVE,      2,         , WARN, Behind
            LOADING,   90000, LOADING,   0,         , BAD,  Behind
            STARTING,      0, LIVE,      0,         , BUSY, Starting
            FAILING,       0, LIVE,      0,         , BAD,  Stalled
            """)
    void theWorstNewsIsTheVerdict(
            State state,
            long lagMs,
            ViewState view,
            long setAside,
            String paused,
            Verdict.Level level,
            String headline) {
        ViewStatus user = new ViewStatus("user", "json", view, null, setAside, List.of());
        Verdict verdict = Verdict.of(status(state, lagMs, 0, List.of(user), load(0, paused)));
        assertThat(verdict.level()).isEqualTo(level);
        assertThat(verdict.headline()).isEqualTo(headline);
    }

    @Test
    void aPipelineThatNeverStartedHasNoLag() {
        assertThat(Readings.lagMs(PipelineStatus.of("shop", State.FAILING, "Refused.")))
                .isNull();
    }

    @Test
    void theTimeLeftFollowsTheLatestPass() {
        Trend trend = new Trend();
        long nowMs = 0;
        for (long rows : new long[] {5000, 9000, 100}) {
            trend.note(status(State.LOADING, 0, 0, List.of(), load(rows, null)), nowMs += 1000);
        }
        assertThat(trend.secondsLeft(load(100, null), List.of(load(100, null)))).isNull();

        PassStatus pass = load(1000, null);
        trend.note(status(State.LOADING, 0, 0, List.of(), pass), nowMs + 2000);
        assertThat(trend.secondsLeft(pass, List.of(pass))).isEqualTo(20);
        assertThat(trend.samples()).extracting(Trend.Sample::rows).containsExactly(0L, 4000L, 0L, 450L);
    }

    @Test
    void aStandbyPlotsTheWritersRateForFiveMinutes() {
        Trend trend = new Trend();
        for (int second = 1; second <= 400; second++) {
            trend.note(status(State.STANDBY, 0, 70L * second, List.of()), second * 1000L);
        }
        assertThat(trend.samples())
                .hasSize(300)
                .extracting(Trend.Sample::changes)
                .containsOnly(70L);
    }

    private static PassStatus load(long rows, String paused) {
        return new PassStatus(Purpose.LOAD, List.of("user"), "users", rows, 10_000, paused);
    }

    private static PipelineStatus status(
            State state, long lagMs, long changes, List<ViewStatus> views, PassStatus... passes) {
        return new PipelineStatus(
                "shop",
                state,
                null,
                "web",
                "1",
                lagMs,
                changes,
                0,
                0,
                0,
                views,
                List.of(passes),
                Map.of(),
                History.NONE);
    }
}
