package dev.instep.engine.read;

import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Query}.
 *
 * @param data JSON; null for an absent row
 * @param fromSource whether any of it came from the source
 * @param paging null unless the data is a page
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Result(
        byte @Nullable [] data,
        boolean fromSource,
        @Nullable Paging paging) {
    /**
     * Where a page stands.
     *
     * @param next the next page's cursor; null after the last
     */
    public record Paging(long total, @Nullable String next) {}
}
