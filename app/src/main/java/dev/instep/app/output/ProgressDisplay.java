package dev.instep.app.output;

import dev.instep.app.metrics.Readings;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.PipelineStatus.PassStatus;
import dev.instep.engine.status.PipelineStatus.State;
import dev.instep.engine.status.Purpose;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows loads and comparisons: a bar on a terminal, and otherwise a log line now and then. Thread-safe. */
public final class ProgressDisplay implements AutoCloseable {
    private static final long LINE_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int BAR_WIDTH = 20;

    private final boolean interactive = Terminal.isInteractive();
    private final Map<String, PassStatus> passes = new LinkedHashMap<>();
    private long quietSinceNanos = System.nanoTime();

    /** Takes a pipeline's latest status. The audit, which never ends, is not shown. */
    public synchronized void update(PipelineStatus status) {
        if (passes.isEmpty()) {
            quietSinceNanos = System.nanoTime();
        }
        status.passes().stream()
                .filter(pass -> pass.purpose() != Purpose.AUDIT
                        && status.state() != State.FAILING
                        && !Readings.isSecondHand(status))
                .findFirst()
                .ifPresentOrElse(pass -> passes.put(status.name(), pass), () -> passes.remove(status.name()));
        if (passes.isEmpty()) {
            Terminal.clearLive();
        } else if (interactive) {
            Terminal.showLive(passes.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + bar(entry.getValue()))
                    .collect(Collectors.joining(" | ")));
        } else if (System.nanoTime() - quietSinceNanos >= LINE_PERIOD_NANOS) {
            quietSinceNanos = System.nanoTime();
            Logger log = LoggerFactory.getLogger(ProgressDisplay.class);
            passes.forEach((name, pass) -> log.info("{}: {}: {}", name, pass.purpose(), StatusText.progress(pass)));
        }
    }

    /** The total is a guess, so the bar stops short of full. */
    static String bar(PassStatus pass) {
        long total = Math.max(1, pass.estimatedRows());
        int percent = pass.table() == null ? 99 : (int) Math.min(99, pass.rows() * 100 / total);
        int filled = percent * BAR_WIDTH / 100;
        return pass.purpose() + " [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + percent + "% "
                + StatusText.progress(pass);
    }

    @Override
    public void close() {
        Terminal.clearLive();
    }
}
