package dev.instep.engine.spec;

import dev.instep.spi.target.Outlet;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One view as declared. Whoever builds it has checked that the kind has the settings it needs, and no others.
 *
 * @param key a template; empty for an outlet that has its table's key
 * @param columns empty for all columns
 * @param of the column that a sum adds up
 * @param keep how many entries a stream holds
 * @param ttlMs 0 if keys do not expire
 * @param reading stands for the settings by which its source makes rows of a log; empty where there are none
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
        boolean adopt,
        @Nullable String of,
        int keep,
        long ttlMs,
        List<Embed> embeds,
        Outlet.@Nullable Operation operation,
        boolean keepsDeleted,
        String reading) {
    public static final int DEFAULT_KEEP = 100_000;

    /** A column, and the name that it goes by in the view. */
    public record Output(String name, String column) {}

    /** A view with none of the settings that follow {@code adopt}. */
    public ViewSpec(
            String name,
            String from,
            ViewKind kind,
            String key,
            @Nullable String member,
            @Nullable String score,
            List<Output> columns,
            @Nullable String where,
            boolean adopt) {
        this(name, from, kind, key, member, score, columns, where, adopt, null, 0, 0, List.of(), null, false, "");
    }

    /** The settings that decide what the entries hold, and not where they go. */
    public List<@Nullable Object> contents() {
        return Arrays.asList(score, columns, where, of, ttlMs, embeds, operation, keepsDeleted, reading);
    }

    public ViewSpec readBy(String settings) {
        return new ViewSpec(
                name,
                from,
                kind,
                key,
                member,
                score,
                columns,
                where,
                adopt,
                of,
                keep,
                ttlMs,
                embeds,
                operation,
                keepsDeleted,
                settings);
    }
}
