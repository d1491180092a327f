package dev.instep.engine.batch;

import dev.instep.engine.view.View;
import dev.instep.spi.target.Writes;

/** Writes to one of a view's spaces. */
public record ViewWrites(View view, Writes writes) {}
