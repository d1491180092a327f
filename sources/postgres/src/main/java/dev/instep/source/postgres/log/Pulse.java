package dev.instep.source.postgres.log;

import dev.instep.source.postgres.setup.Slot;
import java.io.IOException;

/**
 * Sends status replies from a thread of its own, so that the server keeps the link while the sink blocks. Each asks
 * for an answer, which is how an idle reader hears from the server.
 */
final class Pulse {
    private static final long PERIOD_MS = 1000;

    private final Wire wire;
    private final Slot slot;
    private volatile long confirmed;

    Pulse(Wire wire, Slot slot) {
        this.wire = wire;
        this.slot = slot;
        confirmed = slot.stored();
    }

    /** Runs until the link breaks or the thread is interrupted. */
    void run() throws IOException, InterruptedException {
        while (true) {
            send(true);
            // The slot stays a beat behind, so a target that loses its last writes in a failover can still resume.
            long stored = slot.stored();
            Thread.sleep(PERIOD_MS);
            confirmed = stored;
        }
    }

    void send(boolean wantsReply) throws IOException {
        wire.sendStatus(confirmed, wantsReply);
    }
}
