package dev.instep.acceptance.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.acceptance.harness.Writers;
import dev.instep.acceptance.postgres.Postgres;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.kit.Ports;
import dev.instep.kit.PostgresServer;
import dev.instep.kit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoublePredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final Pattern NAME = Pattern.compile("\\binstep_[a-z_]+");
    private static final String LAG = metric("lag_seconds");
    private static final String FOLLOWING = metric("state", "state=\"following\"");

    private static Scenario scenario;
    private static MySql database;
    private static FaultProxy sourceLink;
    private static FaultProxy redisLink;
    private static Run run;

    @BeforeAll
    static void start() {
        database = MySql.on(Flavour.MYSQL_84);
        scenario = Scenario.of(database).settings("audit: 0");
        database.commit(Writers.items(20));
        sourceLink = scenario.own(FaultProxy.to(database.port()));
        redisLink = scenario.own(FaultProxy.to(scenario.redis().port()));
        scenario.source(database.url(sourceLink.port())).target("redis://" + Ports.HOST + ":" + redisLink.port());
        scenario.addViews("notes: {from: item, as: set, key: \"note:{note}\", member: id, where: \"id > 1000\"}");
        // PostgreSQL has other figures about its log than MySQL.
        Postgres postgres = scenario.own(Postgres.on(PostgresServer.Version.V18));
        scenario.write(
                "instep.yaml",
                scenario.yaml() + """
                ---
                name: second
                source: %s
                target: %s
                views:
                  other: {from: item, key: "other:{id}"}
                """.formatted(postgres.url(), scenario.redis().url()));
        run = Run.start(scenario, Ports.free());
    }

    @AfterAll
    static void stop() {
        scenario.close();
    }

    @BeforeEach
    void awaitHealth() {
        sourceLink.resume();
        redisLink.resume();
        await(FOLLOWING, value -> value == 1);
        await(LAG, value -> value == 0);
    }

    @Test
    void countsChangesAndRowsSetAside() {
        double before = scrape().get(metric("changes_total"));
        database.commit(new Edit.Add(1, 1), new Edit.Put(1001, "a", 1, "a key over 8 KB ".repeat(1000)));
        await(metric("changes_total"), value -> value == before + 2);
        await(metric("view_set_aside_rows", "view=\"notes\""), value -> value == 1);
        database.commit(new Edit.Delete(1001));
        await(metric("view_set_aside_rows", "view=\"notes\""), value -> value == 0);
        await(metric("changes_total"), value -> value == before + 3);
    }

    @Test
    void lagGrowsWhileTheEngineIsBlockedOnRedisAndGoesOnGrowingWhenThatFails() {
        Map<String, Double> before = scrape();
        redisLink.stall();
        double blocked = await(LAG, value -> value >= 3).get(LAG);
        redisLink.refuse();
        String retries = metric("retries_total");
        Map<String, Double> failing = await(retries, value -> value >= before.get(retries) + 2);
        assertThat(failing.get(LAG)).isGreaterThanOrEqualTo(blocked);
        assertThat(failing)
                .containsEntry(metric("state", "state=\"failing\""), 1.0)
                .containsEntry(metric("errors_total"), before.get(metric("errors_total")) + 1)
                .containsEntry(metric("changes_total"), before.get(metric("changes_total")));
    }

    @Test
    void aSilentSourceUsesUpTheRetention() {
        double retention = Double.parseDouble(database.queryValue("SELECT @@binlog_expire_logs_seconds"));
        await(metric("log_retention_left_seconds"), value -> value == retention);
        sourceLink.stall();
        assertThat(await(LAG, value -> value >= 3).get(metric("log_retention_left_seconds")))
                .isLessThanOrEqualTo(retention - 3);
    }

    @Test
    void tellsOfDifferencesUntilTheyAreMended() {
        Map<String, Double> before = scrape();
        String differences = metric("view_differences", "view=\"item\"");
        scenario.redis().call(redis -> redis.del("item:3", "item:4"));
        scenario.instep("verify", "--pipeline", "instep").exits(1);
        Map<String, Double> found = await(differences, value -> value == 2);
        assertThat(found).containsEntry(metric("verified_rows"), 20.0);
        assertThat(found.get(metric("verified_timestamp_seconds"))).isGreaterThan(1e9);

        scenario.instep("rebuild", "item").exits(0);
        assertThat(await(differences, value -> value == 0))
                .containsEntry(metric("repairs_total"), before.get(metric("repairs_total")) + 1)
                .containsEntry(metric("repaired_entries_total"), before.get(metric("repaired_entries_total")) + 2);
    }

    @Test
    void timesReadsByRouteAndStatus() {
        run.get("/v1/views/item/777");
        run.get("/v1/views/item/778");
        assertThat(scrape())
                .containsEntry("instep_api_request_seconds_count{route=\"/v1/views/*\",status=\"404\"}", 2.0);
    }

    @Test
    void theRulesTheGrafanaDashboardAndTheDocsNameRealMetrics() throws IOException {
        run.get("/v1/views/item/1");
        await(metric("log_retention_left_seconds"), value -> value > 0);
        await("instep_source_wal_spare_bytes{pipeline=\"second\"}", value -> value > 0);
        Set<String> served = names(run.get("/metrics").body());
        assertThat(namesIn("deploy/monitoring/alerts.yaml")).isNotEmpty().isSubsetOf(served);
        assertThat(namesIn("deploy/monitoring/grafana.json")).isNotEmpty().isSubsetOf(served);
        served.removeIf(name -> name.matches(".*_seconds_(bucket|count|sum)"));
        assertThat(namesIn("docs/monitoring.md")).isEqualTo(served);
    }

    private static Set<String> namesIn(String file) throws IOException {
        return names(Files.readString(InstepProcess.root().resolve(file)));
    }

    private static Set<String> names(String text) {
        return NAME.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    private static String metric(String name) {
        return "instep_" + name + "{pipeline=\"instep\"}";
    }

    private static String metric(String name, String label) {
        return "instep_" + name + "{pipeline=\"instep\"," + label + "}";
    }

    /** The first scrape in which the sample meets the condition. */
    private static Map<String, Double> await(String sample, DoublePredicate condition) {
        AtomicReference<Map<String, Double>> last = new AtomicReference<>();
        Wait.until(() -> sample + " among " + last + "\n" + run.process(), Wait.LIMIT, () -> {
            last.set(scrape());
            return condition.test(last.get().getOrDefault(sample, Double.NaN));
        });
        return last.get();
    }

    private static Map<String, Double> scrape() {
        return run.get("/metrics")
                .body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
    }
}
