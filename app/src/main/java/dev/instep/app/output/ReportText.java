package dev.instep.app.output;

import dev.instep.engine.status.Report;
import dev.instep.engine.status.Report.ViewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code verify} and {@code rebuild} print. */
public final class ReportText {
    private ReportText() {}

    public static String of(Report report) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("VIEW", "ROWS", "MISSING", "WRONG", "EXTRA", "STATE", "FOREIGN", "SET ASIDE"));
        for (ViewReport view : report.views()) {
            Stream<String> counts = Stream.of(
                            view.rows(),
                            view.missing(),
                            view.wrong(),
                            view.extra(),
                            view.state(),
                            view.foreign(),
                            view.setAside())
                    .map(Words::number);
            rows.add(Stream.concat(Stream.of(view.view()), counts).toList());
        }
        List<String> lines = new ArrayList<>();
        lines.add(report.pipeline() + ": " + verdict(report));
        lines.addAll(Words.table(rows));
        report.views()
                .forEach(view -> view.examples().forEach(example -> lines.add("  " + view.view() + ": " + example)));
        return String.join("\n", lines);
    }

    private static String verdict(Report report) {
        long differences =
                report.views().stream().mapToLong(ViewReport::differences).sum();
        long setAside = report.views().stream().mapToLong(ViewReport::setAside).sum();
        String found = differences == 0
                ? "no differences."
                : Words.count(differences, "difference")
                        + (report.repaired() ? " repaired." : ". 'instep verify --repair' mends them.");
        return found
                + (setAside == 0 ? "" : " " + Words.count(setAside, "row") + " set aside, to be mended in the source.");
    }
}
