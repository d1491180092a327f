package dev.instep.engine.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One read of a view, not yet checked. Null stands for an option that was not given.
 *
 * @param values the key's placeholders in order, each as a member would hold it
 * @param expand the view whose rows stand in for the members
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Query(
        String view,
        List<byte[]> values,
        boolean fresh,
        @Nullable Integer limit,
        @Nullable String cursor,
        @Nullable Boolean descending,
        byte @Nullable [] has,
        @Nullable String expand) {
    public static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 1000;
}
