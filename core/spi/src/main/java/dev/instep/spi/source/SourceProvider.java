package dev.instep.spi.source;

import dev.instep.spi.Provider;

/** Opens a {@link Source}. */
public interface SourceProvider extends Provider<Source> {}
