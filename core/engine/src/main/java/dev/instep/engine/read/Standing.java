package dev.instep.engine.read;

import dev.instep.engine.state.Due;
import dev.instep.engine.state.Outline;
import dev.instep.spi.source.Position;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the target's state says about the keys that were read with it.
 *
 * @param doubt why no view can be read from the target; null if some can
 * @param position null if it cannot be read before a source has been opened
 * @param due by view id, the loads and repairs that are not finished
 * @param ahead by table, the position that rows read ahead of the log may reflect
 */
record Standing(
        @Nullable String doubt,
        @Nullable Position position,
        Outline.Stored outlines,
        Map<String, Due> due,
        boolean settled,
        Map<String, String> ahead) {
    static Standing doubted(String why) {
        return new Standing(why, null, new Outline.Stored("", Map.of()), Map.of(), false, Map.of());
    }

    /** Null unless the target holds the view as this process's file declares it. */
    @Nullable
    Outline outline(ReadableView view) {
        Outline outline = outlines.views().get(view.name());
        return outline != null && outline.declaration().equals(view.declaration()) ? outline : null;
    }

    /** Why the view's keys may differ from the source's rows at this position; null if they do not. */
    @Nullable
    String whyNotExact(ReadableView view) {
        Outline outline = outline(view);
        if (outline == null) {
            return doubt == null ? "the target holds the views of another version of the file" : doubt;
        }
        Due needed = due.get(outline.id());
        return needed == null
                ? null
                : "the view '" + view.name() + (needed.loading() ? "' is loading" : "' is being repaired");
    }

    boolean isLoading(Outline outline) {
        Due needed = due.get(outline.id());
        return needed != null && needed.loading();
    }

    boolean covers(Position goal) {
        return position != null && position.covers(goal);
    }
}
