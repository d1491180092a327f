package dev.instep.spi.target;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target holds about a pipeline, read in one piece.
 *
 * @param writer who holds the lease; null if nobody does
 * @param ageMs how long ago, by the target's clock, the lease was claimed or last renewed
 * @param fields the checkpoint and progress, in the engine's format; empty if there are none
 * @param manifest which keys the pipeline owns. Kept apart from the fields, so that it outlives their loss.
 */
public record StoredState(
        @Nullable String writer,
        long ageMs,
        Map<String, String> fields,
        @Nullable String manifest) {}
