package dev.instep.app.cli;

import dev.instep.spi.RefusedException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code instep wait}. */
@Command(description = "Return when all that was committed before the call is in the target.")
final class WaitCommand extends FileCommand {
    private static final double MAX_SECONDS = 1e9;

    /** How long past the timeout a server's answer is waited for. */
    private static final long GRACE_MS = 5000;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Default: 60")
    double timeout = 60;

    @Option(names = "--json", description = "Print one JSON value.")
    boolean json;

    /** One pipeline's result. */
    record Waited(String name, boolean caughtUp, @Nullable String waitingFor) {}

    @Override
    public Integer call() {
        return Results.of(this::start)
                .requiring(Waited::caughtUp)
                .print(
                        json,
                        waited -> waited.name()
                                + (waited.caughtUp() ? ": caught up" : ": timed out: " + waited.waitingFor()));
    }

    private Map<String, CompletableFuture<Waited>> start() {
        if (!(timeout >= 0 && timeout <= MAX_SECONDS)) {
            throw new RefusedException(
                    "--timeout is " + timeout + ".", "Give a number of seconds, from 0 to a billion.");
        }
        long ms = Math.round(timeout * 1000);
        Map<String, CompletableFuture<Waited>> waits = startEach(pipelines(), (spec, controls) -> {
            Optional<String> behind = controls.await(Duration.ofMillis(ms));
            return new Waited(spec.name(), behind.isEmpty(), behind.orElse(null));
        });
        waits.replaceAll((name, waiting) -> waiting.completeOnTimeout(
                new Waited(name, false, "a server does not answer"), ms + GRACE_MS, TimeUnit.MILLISECONDS));
        return waits;
    }
}
