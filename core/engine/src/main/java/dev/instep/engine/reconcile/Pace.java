package dev.instep.engine.reconcile;

import dev.instep.engine.spec.Tuning;
import dev.instep.engine.support.Edges;
import dev.instep.spi.target.Target;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How fast a pass may go: the rows it may read each second, and the memory that it may fill. */
public final class Pace {
    private static final int FIRST_CHUNK = 128;

    private static final long MEMORY_POLL_MS = 500;

    /** Chunks shrink until one takes less than this share of the target's memory, so the limit is barely passed. */
    private static final double MAX_GROWTH = 0.005;

    private final Rate rate;
    private final double memoryLimit;
    private final int maxRows;
    private final Edges edges;
    private int rows;

    private long memoryCheckAtMs;
    private double share;
    private boolean full;

    public Pace(Rate rate, double memoryLimit, Tuning tuning, Edges edges) {
        this.rate = rate;
        this.memoryLimit = memoryLimit;
        this.edges = edges;
        this.maxRows = Math.min(tuning.chunkRows(), rate.largestRead());
        this.rows = Math.min(FIRST_CHUNK, maxRows);
    }

    /** How many rows the next read may take. */
    int rows() {
        return rows;
    }

    boolean mayRead() {
        return edges.nowMs() >= rate.nextAtMs();
    }

    void spend(int rowsRead) {
        rate.spend(rowsRead);
        if (share == 0) {
            rows = Math.min(maxRows, rows * 2);
        }
    }

    /** Whether the target has memory for another chunk; above the limit, only for one that does not fill it. */
    boolean mayWrite(Supplier<Target> target, BooleanSupplier fills) {
        long now = edges.nowMs();
        if (Double.isFinite(memoryLimit) && now >= memoryCheckAtMs) {
            double before = share;
            share = target.get().memoryShare();
            full = share > memoryLimit && fills.getAsBoolean();
            memoryCheckAtMs = share == 0 || full ? now + MEMORY_POLL_MS : now;
            if (share > 0 && before > 0) {
                rows = share - before > MAX_GROWTH ? Math.max(1, rows / 2) : Math.min(maxRows, rows + rows / 4 + 1);
            }
        }
        return !full;
    }

    /** When waiting for the rate or for memory ends. */
    long wakeAtMs() {
        long at = full ? memoryCheckAtMs : rate.nextAtMs();
        return at > edges.nowMs() ? at : Long.MAX_VALUE;
    }

    @Nullable
    String paused() {
        return full
                ? "The target's memory use is above memory_limit (" + Math.round(memoryLimit * 100)
                        + "% of its maxmemory). Raise maxmemory, or free some."
                : null;
    }
}
