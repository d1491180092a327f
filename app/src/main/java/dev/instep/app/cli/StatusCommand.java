package dev.instep.app.cli;

import dev.instep.app.output.StatusText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code instep status}. */
@Command(description = "Show state, position, lag, rates, progress and set-aside rows.")
final class StatusCommand extends FileCommand {
    @Option(names = "--json", description = "Print one JSON value.")
    boolean json;

    @Override
    public Integer call() {
        return Results.of(() -> startEach(pipelines(), (spec, controls) -> controls.status()))
                .print(json, status -> StatusText.of(status, System.currentTimeMillis()));
    }
}
