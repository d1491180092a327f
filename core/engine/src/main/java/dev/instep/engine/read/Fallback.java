package dev.instep.engine.read;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.support.Threads;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks the source what the target would hold. Bounded in rate, connections, time and rows, so that a cache that fails
 * under full load does not take the database with it. Thread-safe.
 */
final class Fallback {
    private static final int CONNECTIONS = 4;
    private static final int MAX_QUEUED = 1000;
    private static final long LAYOUT_TRUSTED_NANOS = SECONDS.toNanos(1);

    private final PipelineSpec spec;
    private final SharedSource source;
    private final ThreadPoolExecutor threads;
    private final Budget budget = new Budget();
    private final Map<String, SourceView> views = new ConcurrentHashMap<>();
    private final Map<Ask, CompletableFuture<SourceView.Entries>> running = new HashMap<>();

    /** Requests with equal asks share one query. A fresh one can share only a query that waits for the same goal. */
    private record Ask(
            String view,
            List<Address> addresses,
            @Nullable ByteBuffer member,
            @Nullable String goal) {}

    Fallback(PipelineSpec spec, SharedSource source) {
        this.spec = spec;
        this.source = source;
        this.threads = new ThreadPoolExecutor(
                CONNECTIONS,
                CONNECTIONS,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                task -> Threads.daemon(task, spec.name() + "-fallback"));
        threads.allowCoreThreadTimeOut(true);
    }

    <T> CompletableFuture<T> ask(ReadableView view, Question<T> question, SharedSource.@Nullable Goal goal) {
        byte[] member = question.member();
        Ask ask = new Ask(
                view.name(),
                question.addresses(),
                member == null ? null : ByteBuffer.wrap(member),
                goal == null ? null : goal.position().text());
        return entries(ask, () -> query(view, question, goal)).thenApply(held -> {
            question.check(held.outline());
            return question.fromSource(held.outline(), held.entries());
        });
    }

    private synchronized CompletableFuture<SourceView.Entries> entries(Ask ask, Supplier<SourceView.Entries> query) {
        CompletableFuture<SourceView.Entries> shared = running.get(ask);
        if (shared != null) {
            return shared;
        }
        if (threads.getQueue().size() >= MAX_QUEUED || !budget.takeQuery()) {
            return failedFuture(ReadException.unavailable("The source is at its limit for reads."));
        }
        CompletableFuture<SourceView.Entries> result = new CompletableFuture<>();
        // The ask is forgotten before anyone hears the answer, so a later request never gets an earlier one's.
        CompletableFuture<SourceView.Entries> told =
                result.orTimeout(SharedSource.LIMIT_SECONDS, SECONDS).whenComplete((entries, thrown) -> forget(ask));
        running.put(ask, told);
        threads.execute(() -> {
            try {
                if (!result.isDone()) {
                    result.complete(query.get());
                }
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return told;
    }

    private synchronized void forget(Ask ask) {
        running.remove(ask);
    }

    private SourceView.Entries query(ReadableView view, Question<?> question, SharedSource.@Nullable Goal goal) {
        SourceView compiled = views.computeIfAbsent(view.name(), name -> new SourceView(spec, view, budget));
        long layoutSinceNanos = goal == null ? System.nanoTime() - LAYOUT_TRUSTED_NANOS : goal.askedAtNanos();
        return source.use(database -> {
            if (goal != null) {
                database.awaitAcknowledged(goal.position());
            }
            return compiled.entries(database, layoutSinceNanos, question.addresses(), question.member());
        });
    }
}
