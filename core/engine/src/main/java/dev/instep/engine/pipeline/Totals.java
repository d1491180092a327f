package dev.instep.engine.pipeline;

import dev.instep.engine.status.Chronicle;

/** What a process's earlier sessions have done, and the chronicle that each carries on. */
record Totals(long changes, long mended, Chronicle chronicle) {}
