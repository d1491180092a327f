package dev.instep.acceptance.commands;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Oracle;
import dev.instep.acceptance.harness.Result;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A file that changes, and pipelines that share a Redis. */
@Order(1)
class EditingTest extends MySqlScenarios {
    @Test
    void aRestartLoadsNewAndChangedViewsAndRemovesThoseThatAreGone() {
        open(MYSQL_80);
        scenario.standardViews("item", "fields", "stock").once().exits(0);
        database.execute("UPDATE item SET shop = 'moved' WHERE id < 10");

        scenario.standardViews("stock", "size")
                .addViews("item: {from: item, key: \"item:{id}\", columns: {n: id}, where: \"id IN (1, 2)\"}")
                .expectAlso(unused -> Map.of("item:1", "{\"n\":1}", "item:2", "{\"n\":2}"));
        Result run = scenario.once().exits(0, "'size'", "'item'");

        assertThat(run.output()).doesNotContain("'stock'");
        scenario.assertEqual();
    }

    @Test
    void inARollingRestartTheLatestFileWins() {
        open(MYSQL_84);
        InstepProcess old = scenario.standardViews("item", "fields", "stock").load();

        InstepProcess latest;
        try (Writers writers = Writers.random(database, ROWS)) {
            latest = scenario.standardViews("item", "ranking", "size").start();
            old.awaitLine("newer file");
            writers.awaitCommits(100);
        }
        scenario.assertEqualAfterWait();

        assertThat(latest.terminate()).isZero();
        Map<String, Object> left = scenario.cache().contents();
        database.execute("UPDATE item SET qty = qty + 1");
        scenario.instep("wait", "--timeout", "3").exits(1, "timed out");
        scenario.instep("status").exits(0, "No run is writing");
        assertThat(scenario.cache().contents()).isEqualTo(left);
        assertThat(old.terminate()).isZero();
    }

    @Test
    void onlyARunBringsAnEditedFileIntoForce() {
        open(MYSQL_84);
        scenario.standardViews("item", "stock").once().exits(0);
        Map<String, Object> before = scenario.cache().contents();

        scenario.standardViews("item").instep("verify", "--repair").exits(2, "other views than this file");

        assertThat(scenario.cache().contents()).isEqualTo(before);
    }

    @Test
    void anEditedPlaceholderAdoptsNothing() {
        open(MYSQL_84);
        scenario.redis().call(redis -> redis.set("n:total", "12"));
        scenario.views("n: {from: item, as: count, key: \"n:{qty}\"}").once().exits(0);

        scenario.views("n: {from: item, as: count, key: \"n:{shop}\"}").once().exits(2, "'n:total'", "adopt: true");

        assertThat(scenario.cache().contents()).containsEntry("n:total", "12");
    }

    @Test
    void anotherPipelineMayNotTakeANameOrKeysThatAreInUse() {
        open(MARIADB);
        scenario.once().exits(0);
        scenario.views("other: {from: item, as: hash, key: \"other:{id}\"}");
        scenario.once().exits(2, "this file has none of them", "'name'");

        scenario.settings("name: second").views("other: {from: item, as: count, key: \"item:{qty}\", adopt: true}");
        scenario.once().exits(2, "same keys as the view 'item' of the pipeline 'instep'");
        scenario.assertEqual();

        // A neighbour that a later release runs is in no pipeline's way, and keeps its keys.
        scenario.redis().call(redis -> redis.set("instep:{instep}:manifest", """
        {"format":9,"views":[{"name":"later","kind":"LATER","literals":["later:",""],"placeholders":["LATER"]}],"retired":[]}"""));
        scenario.views("other: {from: item, key: \"later:{id}\"}");
        scenario.once().exits(2, "same keys as the view 'later' of the pipeline 'instep'");
        scenario.views("other: {from: item, key: \"other:{id}\"}").once().exits(0);
    }

    @Test
    void anotherDatabaseIsRefusedUnlessTheSourceMoved() {
        open(MYSQL_80);
        scenario.once().exits(0);
        MySql moved = scenario.own(MySql.on(MYSQL_9));
        moved.commit(Writers.items(ROWS / 2));

        scenario.source(moved.url()).once().exits(2, database.details().name(), "--source-moved");
        scenario.assertEqual();

        scenario.once("--source-moved").exits(0);
        scenario.expectOnly(unused -> Oracle.standardKeys(moved)).assertEqual();
        scenario.instep("check").exits(0);
    }

    @Test
    void aPipelineWhoseSourceIsDownHoldsNoOtherOfItsFileBack() {
        open(MYSQL_9);
        MySql other = scenario.own(MySql.on(MARIADB));
        other.execute("CREATE TABLE town (id INT PRIMARY KEY, name TEXT)", "INSERT INTO town VALUES (1, 'Oslo')");
        FaultProxy proxy = scenario.own(FaultProxy.to(other.port()));
        proxy.refuse();
        scenario.write(
                "instep.yaml",
                scenario.yaml()
                        + """
                ---
                name: towns
                source: %s
                target: %s
                views:
                  town: {from: town, key: "town:{id}"}
                """.formatted(
                                other.url(proxy.port()), scenario.redis().url()));

        InstepProcess run = scenario.load();
        assertThat(run.awaitLine(Log.RETRYING)).contains("towns");
        scenario.instep("wait", "--pipeline", "instep").exits(0);

        proxy.resume();
        scenario.expectAlso(unused -> Map.of("town:1", "{\"id\":1,\"name\":\"Oslo\"}"));
        assertEqualAfter("UPDATE item SET qty = qty + 1");
        assertThat(run.terminate()).isZero();

        scenario.instep("drop", "--pipeline", "towns", "--yes").exits(0);
        scenario.expectOnly(Oracle::standardKeys).assertEqual();
    }
}
