package dev.instep.app.run;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.PipelineStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The pipelines of this process, a thread for each. Thread-safe. */
public final class Fleet {
    /** How long a server that does not answer may delay the end. A lease that is not handed over lapses by itself. */
    private static final long STOP_LIMIT_MS = 8000;

    private final List<Worker> workers;
    private final Map<String, CompletableFuture<Boolean>> runs = new LinkedHashMap<>();
    private volatile boolean stopping;

    public Fleet(List<PipelineSpec> specs, boolean sourceMoved) {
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

    public List<PipelineStatus> statuses() {
        return workers.stream().map(Worker::status).toList();
    }

    /** Whether every pipeline has started or stood by. A later stall shows in the status, not here. */
    public boolean isReady() {
        return statuses().size() == workers.stream().filter(Worker::hasWorked).count() && !stopping;
    }
}
