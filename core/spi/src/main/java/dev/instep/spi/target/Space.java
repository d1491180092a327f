package dev.instep.spi.target;

import org.jspecify.annotations.Nullable;

/**
 * A family of keys of one shape: a view as its readers see it, or some of the engine's bookkeeping.
 *
 * @param id unique in the pipeline, made of letters, digits and dots
 * @param ownership which of the store's keys are the view's. Null for bookkeeping, which the target keeps apart, under
 *     the pipeline's name and this id.
 */
public record Space(String id, Shape shape, @Nullable Ownership ownership) {
    public boolean visible() {
        return ownership != null;
    }
}
