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
 */
public record Request(boolean mend, @Nullable String view) {
    /** The views that it is about. */
    public List<View> views(Blueprint blueprint) {
        return blueprint.views().stream()
                .filter(each ->
                        view == null || (each.kind() != null && each.name().equals(view)))
                .toList();
    }
}
