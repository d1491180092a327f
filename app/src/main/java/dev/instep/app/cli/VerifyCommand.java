package dev.instep.app.cli;

import dev.instep.app.output.ProgressDisplay;
import dev.instep.app.output.ReportText;
import dev.instep.engine.status.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code instep verify}. */
@Command(description = "Compare every view with the source.")
final class VerifyCommand extends FileCommand {
    @Option(names = "--repair", description = "Mend the differences.")
    boolean repair;

    @Option(names = "--json", description = "Print one JSON value.")
    boolean json;

    @Override
    public Integer call() {
        ProgressDisplay progress = new ProgressDisplay();
        return Results.of(() -> startEach(pipelines(), (spec, controls) -> controls.verify(repair, progress::update)))
                .requiring(Report::fine)
                .print(json, ReportText::of);
    }
}
