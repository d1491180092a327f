package dev.instep.engine.reconcile;

import dev.instep.engine.support.Edges;

/** A limit on the rows read from the source, which several passes may share. */
public final class Rate {
    private static final int READS_A_SECOND = 10;

    private final int rowsPerSecond;
    private final Edges edges;
    private double nextAtMs;

    /** Starts at once; 0 is no limit. */
    public Rate(int rowsPerSecond, Edges edges) {
        this.rowsPerSecond = rowsPerSecond;
        this.edges = edges;
    }

    /** The largest read that keeps the flow even. */
    int largestRead() {
        return rowsPerSecond == 0 ? Integer.MAX_VALUE : Math.max(1, rowsPerSecond / READS_A_SECOND);
    }

    long nextAtMs() {
        return (long) Math.ceil(nextAtMs);
    }

    void spend(int rows) {
        if (rowsPerSecond > 0) {
            nextAtMs = Math.max(nextAtMs, (double) edges.nowMs()) + rows * 1000.0 / rowsPerSecond;
        }
    }
}
