package dev.instep.spi.target;

import java.util.function.Predicate;

/** Entries of these spaces may differ from what was committed, so their views are to be repaired. */
public record Damage(Predicate<Space> affects, String why) {}
