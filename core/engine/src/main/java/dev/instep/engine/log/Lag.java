package dev.instep.engine.log;

import dev.instep.engine.support.Edges;

/** How far behind its source a pipeline is: right under load, when idle, and when the source has gone silent. */
public final class Lag {
    /** A reader reports about once a second even with nothing to read. */
    private static final long SILENCE_MS = 3000;

    /** After this long with nothing to apply, the last commit's age no longer says anything. */
    private static final long DRAINED_MS = 250;

    private final Edges edges;
    private boolean heard;
    private long heardAtMs;
    private long lastAgeMs;

    Lag(Edges edges) {
        this.edges = edges;
        this.heardAtMs = edges.nowMs();
    }

    void applied(long committedAtMs, boolean piece) {
        long now = edges.nowMs();
        if (piece) {
            lastAgeMs = ms() + Math.min(now - heardAtMs, SILENCE_MS);
        } else {
            lastAgeMs = committedAtMs == 0 ? 0 : Math.max(0, now - committedAtMs);
        }
        heard = true;
        heardAtMs = now;
    }

    public long ms() {
        long quietMs = edges.nowMs() - heardAtMs;
        if (quietMs >= SILENCE_MS) {
            return quietMs;
        }
        return quietMs < DRAINED_MS ? lastAgeMs : 0;
    }

    /** Whether the reader has reported at all. */
    public boolean isHeard() {
        return heard;
    }

    public boolean isSilent() {
        return edges.nowMs() - heardAtMs >= SILENCE_MS;
    }
}
