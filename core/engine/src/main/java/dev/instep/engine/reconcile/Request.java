package dev.instep.engine.reconcile;

import dev.instep.engine.status.Report;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What another process asks of the writer. The answer is a {@link Report}.
 *
 * @param mend whether differences are repaired
 * @param view the one view to compare; null for all
 * @param expiresAtMs by the target's clock; an asker that was killed leaves its request behind
 */
public record Request(boolean mend, @Nullable String view, long expiresAtMs) {
    public Request(boolean mend, @Nullable String view) {
        this(mend, view, Long.MAX_VALUE);
    }

    public Request until(long atMs) {
        return new Request(mend, view, atMs);
    }

    /** The views that it is about. */
    public List<View> views(Blueprint blueprint) {
        return blueprint.views().stream()
                .filter(each ->
                        view == null || (each.kind() != null && each.name().equals(view)))
                .toList();
    }
}
