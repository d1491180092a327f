package dev.instep.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some members of a key, or their rows.
 *
 * @param total how many members the key has
 * @param next for {@link Members#after}; null on the last page, and only there
 * @param from {@code redis} or {@code source}
 */
public record Page<T extends @Nullable Object>(
        List<T> data, long total, @Nullable String next, String from) {}
