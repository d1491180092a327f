package dev.instep.spi.target;

import java.util.List;

/** Entries to put into a space, or to remove from it. Each place comes at most once, so their order is free. */
public record Writes(Space space, List<Entry> entries) {}
