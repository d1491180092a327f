package dev.instep.app.init;

import dev.instep.engine.spec.ViewSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is suggested for one table.
 *
 * @param note what was left out, and why
 */
public record Suggestion(List<ViewSpec> views, @Nullable String note) {}
