package dev.instep.app.run;

import dev.instep.engine.read.Reads;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.PipelineStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The pipelines of this process, a thread for each. Thread-safe. */
public final class Fleet {
    /** How long a server that does not answer may delay the end. A lease that is not handed over lapses by itself. */
    private static final long STOP_LIMIT_MS = 8000;

    private final List<PipelineSpec> specs;
    private final List<Worker> workers;
    private final Map<String, CompletableFuture<Boolean>> runs = new LinkedHashMap<>();
    private volatile boolean started;
    private volatile boolean stopping;
    private volatile @Nullable Reads reads;

    public Fleet(List<PipelineSpec> specs, boolean sourceMoved) {
        this.specs = List.copyOf(specs);
        workers = specs.stream().map(spec -> new Worker(spec, sourceMoved)).toList();
    }

    /**
     * Starts them all. Without {@code once}, the failure of one stops the others, so that a supervisor notices.
     *
     * @return each pipeline's run, by name
     */
    public synchronized Map<String, CompletableFuture<Boolean>> start(boolean once) {
        for (Worker worker : workers) {
            runs.put(worker.name(), Tasks.start(worker.name(), () -> run(worker, once)));
        }
        started = true;
        return new LinkedHashMap<>(runs);
    }

    private boolean run(Worker worker, boolean once) {
        if (once) {
            worker.runOnce();
            return true;
        }
        try {
            worker.run(() -> workers.stream().allMatch(Worker::isRefused));
            return true;
        } finally {
            workers.forEach(Worker::stop);
        }
    }

    /** Stops them all, and waits for their hand-overs. */
    public synchronized void stop() {
        stopping = true;
        workers.forEach(Worker::stop);
        Tasks.endsWithin(Tasks.all(runs.values()), STOP_LIMIT_MS);
    }

    /** In the order of {@link #statuses()}. */
    public List<PipelineSpec> specs() {
        return specs;
    }

    public List<PipelineStatus> statuses() {
        return workers.stream().map(Worker::status).toList();
    }

    /** Whether the pipelines have passed their checks and been started, and are not being stopped. */
    public boolean isRunning() {
        return started && !stopping;
    }

    /** The reads of all pipelines, made when first asked for. */
    public Reads reads() {
        Reads made = reads;
        if (made == null) {
            synchronized (workers) {
                made = reads == null
                        ? new Reads(workers.stream().map(Worker::newReads).toList())
                        : reads;
                reads = made;
            }
        }
        return made;
    }
}
