package dev.instep.engine.pipeline;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.support.Edges;

/**
 * One process's part in a pipeline.
 *
 * @param writer its name, unlike any other's
 * @param startedAtMs when it started, by the target's clock
 */
record Identity(PipelineSpec spec, String writer, long startedAtMs, Tuning tuning, Edges edges) {}
