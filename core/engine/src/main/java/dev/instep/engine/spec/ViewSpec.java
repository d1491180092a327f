package dev.instep.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One view as declared. Whoever builds it has checked that the kind has the settings it needs, and no others.
 *
 * @param columns empty for all columns
 */
public record ViewSpec(
        String name,
        String from,
        ViewKind kind,
        String key,
        @Nullable String member,
        @Nullable String score,
        List<Output> columns,
        @Nullable String where,
        boolean adopt) {

    /** A column, and the name that it goes by in the view. */
    public record Output(String name, String column) {}
}
