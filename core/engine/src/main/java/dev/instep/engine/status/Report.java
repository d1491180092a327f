package dev.instep.engine.status;

import java.util.List;

/**
 * The result of comparing views with their source.
 *
 * @param repaired whether the differences were mended as they were found
 */
public record Report(String pipeline, boolean repaired, List<ViewReport> views) {
    /**
     * One view's differences.
     *
     * @param rows source rows compared
     * @param state differences in Instep's own bookkeeping for the view
     * @param foreign keys that match the view's template but are not its own; they are no fault, and are left alone
     * @param setAside rows that the view cannot hold; no repair mends them
     */
    public record ViewReport(
            String view,
            long rows,
            long missing,
            long wrong,
            long extra,
            long state,
            long foreign,
            long setAside,
            List<String> examples) {
        public long differences() {
            return missing + wrong + extra + state;
        }
    }

    /** Whether every view now equals its source. */
    public boolean fine() {
        return views.stream().allMatch(view -> view.setAside() == 0 && (repaired || view.differences() == 0));
    }
}
