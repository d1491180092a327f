package dev.instep.engine.support;

import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The real clock and threads. */
public final class Threads implements Edges, AutoCloseable {
    private final String pipeline;
    private final long epochMs = System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    private final Semaphore wakeups = new Semaphore(0);
    private final ExecutorService background;

    private final Beacon beacon;

    public Threads(String pipeline) {
        this(pipeline, new Beacon());
    }

    public Threads(String pipeline, Beacon beacon) {
        this.beacon = beacon;
        beacon.attach(wakeups::release);
        this.pipeline = pipeline;
        this.background = Executors.newSingleThreadExecutor(task -> daemon(task, pipeline + "-scan"));
    }

    @Override
    public long nowMs() {
        return epochMs + TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public void follow(LogReader reader, BoundedSink sink, Consumer<Throwable> failed) {
        Thread thread = daemon(() -> reader.read(sink), pipeline + "-log");
        thread.setUncaughtExceptionHandler((unused, thrown) -> failed.accept(thrown));
        thread.start();
    }

    @Override
    public <T> CompletableFuture<T> inBackground(Supplier<T> read) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(read, background);
        // Not the returned future, which must be done by the time that the engine wakes.
        CompletableFuture<T> unused = result.whenComplete((value, thrown) -> wake());
        return result;
    }

    @Override
    public void wake() {
        wakeups.release();
    }

    @Override
    public void stored(Source source, Position position) {
        beacon.stored(source, position);
    }

    @Override
    public boolean isAwaited() {
        return beacon.isAwaited();
    }

    /** Waits until woken, or for this long. */
    public void idle(long ms) {
        try {
            if (ms == 0 || wakeups.tryAcquire(ms, TimeUnit.MILLISECONDS)) {
                wakeups.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("Interrupted.", e);
        }
    }

    public static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void close() {
        background.shutdownNow();
    }
}
