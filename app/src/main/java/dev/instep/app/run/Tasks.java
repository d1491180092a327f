package dev.instep.app.run;

import dev.instep.spi.UnavailableException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Work on threads of its own, so that one slow pipeline holds no other back. */
public final class Tasks {
    private Tasks() {}

    public static <T> CompletableFuture<T> start(String name, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> daemon(name, task).start());
    }

    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Waits for the task to end, in whatever way, and says whether it did in time. */
    public static boolean endsWithin(CompletableFuture<?> task, long ms) {
        try {
            task.get(ms, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // The caller learns the outcome from the task.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("Interrupted.", e);
        }
        return task.isDone();
    }

    public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> tasks) {
        return CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new));
    }

    /** Waits for the result, and throws what the work threw. */
    public static <T> T result(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}
