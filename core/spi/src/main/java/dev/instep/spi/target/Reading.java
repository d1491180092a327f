package dev.instep.spi.target;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers, with the state that they belong to. They reflect every commit up to {@code before}, and the keys' later
 * changes are those of the commits up to {@code after} or of the one in flight.
 *
 * @param before the fields of {@link StoredState#fields()} that were asked for
 * @param after the same, read behind the answers
 * @param doubt why the keys may not match the state; null if they do
 */
public record Reading(
        Map<String, String> before,
        Map<String, String> after,
        @Nullable String doubt,
        List<Found> found) {}
