package dev.instep.engine.spec;

/**
 * The engine's sizes and periods. Users do not set them; a simulation shrinks them to reach every limit.
 *
 * @param batchRows a batch takes no further transaction beyond this, a row counting once for each of its views, so the target's other clients wait only briefly
 * @param batchBytes the same, in the weight of rows
 * @param wholeRows a larger transaction is applied in pieces
 * @param wholeBytes the same, in the weight of rows
 * @param queueBytes how far the log's reader may run ahead of the target
 * @param chunkRows the most rows that a reconcile reads at once
 * @param windowBytes how many logged changes a chunk may wait through before it is read again
 * @param aheadRows how many rows are tracked singly as read ahead of the log, before their whole table is
 * @param cascadeRows the most children that one batch reads again, before their table is repaired instead
 * @param leaseMs how long a writer may be silent before a standby takes over
 */
public record Tuning(
        int batchRows,
        int batchBytes,
        int wholeRows,
        int wholeBytes,
        int queueBytes,
        int chunkRows,
        int windowBytes,
        int aheadRows,
        int cascadeRows,
        long heartbeatMs,
        long leaseMs,
        long auditIntervalMs) {
    public static final Tuning DEFAULT =
            new Tuning(2000, 1 << 20, 16_384, 24 << 20, 3 << 20, 2000, 24 << 20, 100_000, 20_000, 250, 2500, 60_000);
}
