package dev.instep.target.redis.wire;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** A socket's output with the time limit that sockets lack: a peer that stops reading would block a write for ever. */
final class WatchedOutput extends OutputStream {
    /** Progress is noted after each slice, so that a slow link is not taken for a stalled one. */
    private static final int SLICE = 1 << 17;

    private static final long IDLE = -1;
    private static final ScheduledThreadPoolExecutor TIMER = timer();

    private final OutputStream out;
    private final Future<?> watch;
    private long slices;
    private volatile long sliceInProgress = IDLE;

    // Only the timer's thread uses these two.
    private long sliceLastSeen = IDLE;
    private int stalledMs;

    WatchedOutput(OutputStream out, int timeoutMs, Runnable onStall) {
        this.out = out;
        this.watch = TIMER.scheduleWithFixedDelay(() -> look(timeoutMs, onStall), 1, 1, SECONDS);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += SLICE) {
            sliceInProgress = slices++;
            out.write(bytes, offset + done, Math.min(SLICE, length - done));
        }
        sliceInProgress = IDLE;
    }

    /** Ends the watch. The socket is its owner's to close. */
    @Override
    public void close() {
        watch.cancel(false);
    }

    private void look(int timeoutMs, Runnable onStall) {
        long slice = sliceInProgress;
        stalledMs = slice != IDLE && slice == sliceLastSeen ? stalledMs + 1000 : 0;
        sliceLastSeen = slice;
        if (stalledMs >= timeoutMs) {
            onStall.run();
        }
    }

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "redis-write-timeout");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }
}
