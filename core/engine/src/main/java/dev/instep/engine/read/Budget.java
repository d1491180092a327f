package dev.instep.engine.read;

/** How much the fall-back may ask of the source: a bucket that fills at a steady rate. Thread-safe. */
final class Budget {
    static final int QUERIES_A_SECOND = 500;
    private static final double ROWS_TO_A_QUERY = 200;

    private double queries = QUERIES_A_SECOND;
    private long filledAtNanos = System.nanoTime();

    synchronized boolean takeQuery() {
        long now = System.nanoTime();
        queries = Math.min(QUERIES_A_SECOND, queries + (now - filledAtNanos) / 1e9 * QUERIES_A_SECOND);
        filledAtNanos = now;
        boolean left = queries >= 1;
        queries -= left ? 1 : 0;
        return left;
    }

    /** Rows are paid for afterwards, so large answers put later queries off. */
    synchronized void chargeRows(int rows) {
        queries -= rows / ROWS_TO_A_QUERY;
    }
}
