package dev.instep.engine.pipeline;

import dev.instep.spi.source.Source;
import dev.instep.spi.target.Target;
import java.util.function.Supplier;

/** How a pipeline opens its source and its target, anew each time. */
public interface Openers {
    Supplier<Source> source();

    Supplier<Target> target();
}
