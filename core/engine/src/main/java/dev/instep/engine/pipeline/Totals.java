package dev.instep.engine.pipeline;

/** What a process's earlier sessions have done. */
record Totals(long changes, long mended) {}
