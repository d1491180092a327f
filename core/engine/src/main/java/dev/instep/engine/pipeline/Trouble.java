package dev.instep.engine.pipeline;

import dev.instep.engine.status.Chronicle;
import dev.instep.engine.support.Edges;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The failure that a pipeline is trying to get over, and when it tries again. */
final class Trouble {
    private static final Logger LOG = LoggerFactory.getLogger(Trouble.class);
    private static final long FIRST_DELAY_MS = 100;
    private static final long MAX_DELAY_MS = 2000;

    private final String pipeline;
    private final Chronicle chronicle;
    private final Edges edges;
    private @Nullable RuntimeException failure;
    private long delayMs;
    private long retryAtMs;

    Trouble(String pipeline, Chronicle chronicle, Edges edges) {
        this.pipeline = pipeline;
        this.chronicle = chronicle;
        this.edges = edges;
    }

    void met(RuntimeException now) {
        boolean first = failure == null;
        failure = now;
        if (first) {
            chronicle.failed(String.valueOf(message()), edges.nowMs());
        }
        delayMs = Math.min(MAX_DELAY_MS, Math.max(FIRST_DELAY_MS, delayMs * 2));
        retryAtMs = edges.nowMs() + delayMs;
    }

    void over() {
        if (failure != null) {
            LOG.info("{}: working again", pipeline);
        }
        failure = null;
        delayMs = 0;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    @Nullable
    String message() {
        return failure == null ? null : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    /** Why the source's log is missing changes, if that is the failure. */
    Optional<String> whyUnlogged() {
        return failure instanceof RefusedException refusal
                ? refusal.problems().stream()
                        .filter(Problem::unlogged)
                        .map(Problem::cause)
                        .findFirst()
                : Optional.empty();
    }

    long waitMs() {
        return retryAtMs - edges.nowMs();
    }
}
