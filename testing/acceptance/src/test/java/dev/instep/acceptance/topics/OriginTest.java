package dev.instep.acceptance.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Cache;
import dev.instep.engine.Links;
import dev.instep.engine.Runner;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Topics with a database behind them. The runs are in this JVM, so that their audit need not wait a minute. */
class OriginTest {
    private final RedisServer redis = RedisServer.start();
    private final Site site = new Site(Cache.of(redis));
    private final MySqlDatabase shop =
            MySqlServer.shared(MySqlServer.Flavour.obtainable()).createDatabase();
    private final List<Runner> runners = new ArrayList<>();
    private final List<CompletableFuture<Void>> runs = new ArrayList<>();

    @AfterEach
    void stop() {
        runners.forEach(Runner::stop);
        runs.forEach(CompletableFuture::join);
        site.close();
        redis.close();
        shop.close();
    }

    private Runner start() {
        PipelineSpec spec = site.spec();
        Links links = Links.of(spec);
        Tuning usual = links.tuning();
        Tuning quick = new Tuning(
                usual.batchRows(),
                usual.batchBytes(),
                usual.wholeRows(),
                usual.wholeBytes(),
                usual.queueBytes(),
                usual.chunkRows(),
                usual.windowBytes(),
                usual.aheadRows(),
                usual.cascadeRows(),
                usual.heartbeatMs(),
                usual.progressMs(),
                usual.leaseMs(),
                300);
        Runner runner = new Runner(spec, new Links(links.source(), links.target(), quick), false);
        runners.add(runner);
        runs.add(CompletableFuture.runAsync(runner::run, work -> new Thread(work).start()));
        return runner;
    }

    @Test
    void checkReadsARecordOfAFlatTopicThoughTheOriginGivesItsColumns() {
        shop.execute("CREATE TABLE item (id INT PRIMARY KEY)");
        site.send(site.topic("item", 1), 0, "1", "{'eventType':'ADD','id':1}");
        site.file("origin: " + shop.url() + """

            topics: {$.item: {format: flat, primary_key: [id], delete_when: "event_type = 'REMOVE'"}}
            views: {item: {from: $.item, key: 'item:{id}'}}
            """);

        site.instep("check").exits(0, "has no field 'event_type'");
    }

    @Test
    void whatTheProducerLeavesOutIsMendedWhileRunsShareThePartitions() {
        shop.execute("CREATE TABLE item (id INT PRIMARY KEY, qty INT)", "INSERT INTO item VALUES (1, 1), (2, 2)");
        site.topic("item", 2);
        site.file("origin: " + shop.url() + "\nviews: {item: {from: $.item, key: 'item:{id}', columns: [qty]}}");
        Runner first = start();
        site.awaitContents(Map.of("item:1", "{\"qty\":1}", "item:2", "{\"qty\":2}"));
        Runner second = start();
        site.await("a round", () -> String.valueOf(second.status().detail()).contains("Writing the partitions"));
        long sharedAtMs = System.currentTimeMillis();
        site.await("an audit during it", () -> first.status().auditedAtMs() > sharedAtMs);
        assertThat(first.status().repaired()).isZero();

        shop.execute("TRUNCATE item", "INSERT INTO item VALUES (2, 5), (3, 3)");

        site.awaitContents(Map.of("item:2", "{\"qty\":5}", "item:3", "{\"qty\":3}"));
    }
}
