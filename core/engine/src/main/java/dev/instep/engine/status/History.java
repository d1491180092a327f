package dev.instep.engine.status;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a pipeline. It is stored with the status, so it is small, and changes only with an event. The
 * counts start with the writer's process; the results outlive it.
 *
 * @param errors how often the pipeline stopped working
 * @param retries its attempts to work again
 * @param loads loads that have ended
 * @param repairs repairs that have ended, asked for or not
 * @param verified the last comparison of every view with the source
 * @param found the last pass that met differences
 * @param healed the last load or repair, or other pass that mended something
 * @param unmended by view, the differences that a {@code verify} counted and no pass has mended since
 */
public record History(
        long errors,
        long retries,
        long loads,
        long repairs,
        @Nullable Failure lastError,
        @Nullable PassResult verified,
        @Nullable PassResult found,
        @Nullable PassResult healed,
        Map<String, Long> unmended) {
    public static final History NONE = new History(0, 0, 0, 0, null, null, null, null, Map.of());

    /** What stopped the pipeline, and when, in epoch milliseconds. */
    public record Failure(long atMs, String message) {}

    /**
     * What a pass came to.
     *
     * @param atMs in epoch milliseconds
     * @param why the reason for a load or repair
     * @param state differences in Instep's own bookkeeping
     * @param examples a few of the differences
     */
    public record PassResult(
            Purpose purpose,
            long atMs,
            @Nullable String why,
            long rows,
            long missing,
            long wrong,
            long extra,
            long state,
            List<String> examples) {
        public long differences() {
            return missing + wrong + extra + state;
        }

        PassResult withoutExamples() {
            return new PassResult(purpose, atMs, why, rows, missing, wrong, extra, state, List.of());
        }
    }
}
