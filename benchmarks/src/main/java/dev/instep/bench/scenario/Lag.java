package dev.instep.bench.scenario;

import dev.instep.bench.consumer.Consumer;
import dev.instep.bench.consumer.Job;
import dev.instep.bench.database.Change;
import dev.instep.bench.workload.Orders;
import dev.instep.bench.workload.Workload;
import dev.instep.kit.ChildProcess;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import redis.clients.jedis.Jedis;

/**
 * Times orders from just before COMMIT is sent until Redis announces the key of the transaction's last new row.
 *
 * @param steadyRate changes a second in the steady phase
 */
public record Lag(Rig rig, int steadyRate) {
    private static final int MOST_WARM_UP_CHANGES = 50_000;
    private static final int IDLE_COMMITS_PER_SECOND = 40;
    private static final int WARM_UP_SECONDS = 3;
    private static final int MEASURED_SECONDS = 5;

    public void run(List<Consumer> consumers) {
        for (int repeat = 0; repeat < rig.repeats(); repeat++) {
            for (Consumer consumer : consumers) {
                Orders orders = new Orders();
                try (Job job = rig.newJob(orders)) {
                    rig.redis().flush();
                    consumer.followFromHere(job).ifPresent(launch -> measure(consumer, launch, job, orders));
                }
            }
        }
    }

    private void measure(Consumer consumer, Consumer.Launch launch, Job job, Orders orders) {
        rig.redis().flush();
        try (ChildProcess process = launch.start();
                Jedis client = rig.redis().client()) {
            orders.writeBacklog(job.database(), Math.min(rig.size(), MOST_WARM_UP_CHANGES));
            Rig.await("the warm-up", process, () -> client.exists(orders.markerKey()));
            try (Arrivals arrivals = new Arrivals(rig.redis())) {
                Writer writer = new Writer(job, orders, process, arrivals);
                double steadyCommits = (double) steadyRate / Workload.ROWS_PER_TRANSACTION;
                writer.pace(steadyCommits, WARM_UP_SECONDS, orders::nextTransaction);
                Report.Lags steady = writer.pace(steadyCommits, MEASURED_SECONDS, orders::nextTransaction);
                rig.settle();
                Report.Lags idle =
                        writer.pace(IDLE_COMMITS_PER_SECOND, MEASURED_SECONDS, () -> List.of(orders.newRows(1)));
                consumer.stop(process);
                new Check(job).resultOf(consumer);
                rig.report().add("idle", consumer.name(), idle);
                rig.report().add("steady", consumer.name(), steady);
            }
        }
    }

    private record Writer(Job job, Orders orders, ChildProcess consumer, Arrivals arrivals) {
        Report.Lags pace(double commitsPerSecond, int seconds, Supplier<List<Change>> transactions) {
            double start = Usage.now();
            int changes = 0;
            for (int commit = 0; commit < commitsPerSecond * seconds; commit++) {
                List<Change> transaction = transactions.get();
                changes += transaction.stream()
                        .mapToInt(change -> change.rows().size())
                        .sum();
                LockSupport.parkNanos((long) ((start + commit / commitsPerSecond - Usage.now()) * 1e9));
                job.database().commit(transaction, () -> arrivals.expect(orders.newestKey()));
            }
            double achievedRate = changes / Math.max(seconds, Usage.now() - start);
            Rig.await(orders.newestKey(), consumer, () -> !arrivals.isAwaited(orders.newestKey()));
            List<Double> lags = arrivals.drain();
            return new Report.Lags(achievedRate, lags.size(), Report.quantile(lags, 0.5), Report.quantile(lags, 0.99));
        }
    }
}
