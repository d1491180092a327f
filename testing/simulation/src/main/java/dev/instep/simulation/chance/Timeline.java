package dev.instep.simulation.chance;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The simulated clock, and the story of what happened when. */
public final class Timeline {
    private static final long START_MS = 1_800_000_000_000L;

    private final boolean traced;
    private final List<String> lines = new ArrayList<>();
    private long nowMs = START_MS;

    public Timeline(boolean traced) {
        this.traced = traced;
    }

    public long nowMs() {
        return nowMs;
    }

    public void pass(long ms) {
        nowMs += ms;
    }

    /** Adds a line. Its text is made only if the run is traced, so it must not throw the dice. */
    public void note(Supplier<String> line) {
        if (traced) {
            lines.add(String.format(Locale.ROOT, "%6d %s", nowMs - START_MS, line.get()));
        }
    }

    public List<String> lines() {
        return lines;
    }
}
