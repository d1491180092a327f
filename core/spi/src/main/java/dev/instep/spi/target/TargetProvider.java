package dev.instep.spi.target;

import dev.instep.spi.Provider;

/** Opens a {@link Target}. */
public interface TargetProvider extends Provider<Target> {}
