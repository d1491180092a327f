package dev.instep.app.cli;

import dev.instep.app.output.ProgressDisplay;
import dev.instep.app.output.ReportText;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.Report;
import dev.instep.engine.support.Texts;
import dev.instep.spi.RefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code instep rebuild}. */
@Command(description = "Reload one view while it is being read.")
final class RebuildCommand extends FileCommand {
    @Parameters(index = "0", paramLabel = "VIEW", description = "The view's name in the file.")
    String view = "";

    @Override
    public Integer call() {
        ProgressDisplay progress = new ProgressDisplay();
        return Results.of(
                        () -> startEach(List.of(owner()), (spec, controls) -> controls.rebuild(view, progress::update)))
                .requiring(Report::fine)
                .print(false, ReportText::of);
    }

    private PipelineSpec owner() {
        Map<String, PipelineSpec> owners = new LinkedHashMap<>();
        pipelines().forEach(spec -> spec.views().forEach(each -> owners.put(each.name(), spec)));
        PipelineSpec owner = owners.get(view);
        if (owner == null) {
            throw new RefusedException(
                    (pipeline == null ? file : "The pipeline '" + pipeline + "'") + " has no view '" + view + "'.",
                    "Did you mean '" + Texts.nearest(view, owners.keySet()).orElseThrow() + "'?");
        }
        return owner;
    }
}
