package dev.instep.bench.sql;

import dev.instep.bench.Stage;
import dev.instep.bench.Suite;
import dev.instep.bench.consumer.Job;
import dev.instep.bench.database.MySqlTable;
import dev.instep.bench.scenario.Report;
import dev.instep.bench.scenario.Rig;
import dev.instep.bench.scenario.Usage;
import dev.instep.bench.workload.Following;
import dev.instep.bench.workload.Orders;
import dev.instep.bench.workload.Workload;
import dev.instep.kit.KitException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Catches up with a backlog into tables of the same MySQL server, and sends the same changes as plain statements. */
public final class SqlTables implements Suite {
    private static final int USUAL_SIZE = 200_000;
    private static final double AIM = 0.7;
    private static final String REVERSED = "copy: {from: following, as: table, key: [followee_id, follower_id]}";

    /**
     * One comparison.
     *
     * @param counted a count by the table's second column is kept too
     */
    private record Case(String part, String name, Supplier<Workload> workload, String view, boolean counted) {}

    private static final List<Case> CASES = List.of(
            new Case("orders", "orders into a table", Orders::new, "copy: {from: orders, as: table}", false),
            new Case("reversed", "following into a reversed table", Following::new, REVERSED, false),
            new Case("count", "following into a reversed table and a count", Following::new, REVERSED, true));

    @Override
    public List<String> parts() {
        return CASES.stream().map(Case::part).toList();
    }

    @Override
    public void run(Stage stage) {
        List<List<String>> rows = new ArrayList<>();
        List<String> chosen = stage.chosen(parts());
        for (Case each : CASES) {
            if (chosen.contains(each.part())) {
                rows.add(compare(stage, each));
            }
        }
        stage.report()
                .table(
                        List.of(
                                "SQL target",
                                "Instep, changes/s",
                                "Plain statements",
                                "Ratio",
                                "Instep CPU s",
                                "MySQL CPU s",
                                "MySQL CPU s, plain"),
                        rows,
                        "Each is timed from its first commit to its last, over "
                                + Report.number(stage.size(USUAL_SIZE), 0)
                                + " changes. The plain statements are made beforehand, keep no position, and count by adding.");
    }

    private static List<String> compare(Stage stage, Case test) {
        int size = stage.size(USUAL_SIZE);
        Workload workload = test.workload().get();
        List<Usage> instep = new ArrayList<>();
        List<Usage> plain = new ArrayList<>();
        try (Job job = stage.rig().newJob(workload)) {
            if (!(job.database() instanceof MySqlTable source)) {
                throw new KitException("The benchmark 'sql' needs --source mysql.");
            }
            List<Copy> copies = IntStream.range(0, stage.repeats())
                    .mapToObj(repeat -> new Copy(stage, source, workload, test.view(), test.counted()))
                    .toList();
            Rig.timed("Writing the backlog for " + test.name(), () -> workload.writeBacklog(source, size));
            PlainStatements statements = new PlainStatements(test.workload().get(), size, test.counted());
            for (Copy copy : copies) {
                try (copy) {
                    instep.add(told(test.name() + ", Instep", copy.byInstep(), size));
                    plain.add(told(test.name() + ", plain statements", copy.byStatements(statements), size));
                }
            }
        }
        double ratio = median(plain, Usage::clock) / median(instep, Usage::clock);
        stage.report().add(new Report.Ratio(test.name(), "plain statements", ratio, test.counted() ? Double.NaN : AIM));
        return List.of(
                test.name(),
                Report.number(size / median(instep, Usage::clock), 0),
                Report.number(size / median(plain, Usage::clock), 0),
                Report.number(ratio, 2),
                Report.number(median(instep, Usage::consumerCpu), 2),
                Report.number(median(instep, Usage::databaseCpu), 2),
                Report.number(median(plain, Usage::databaseCpu), 2));
    }

    private static Usage told(String what, Usage run, int size) {
        System.err.println(what + ": " + Report.number(size / run.clock(), 0) + " a second");
        return run;
    }

    private static double median(List<Usage> runs, Function<Usage, Double> figure) {
        return Report.quantile(runs.stream().map(figure).toList(), 0.5);
    }
}
