package dev.instep.acceptance.commands;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;
import tools.jackson.databind.JsonNode;

/** The first load. */
class LoadTest extends MySqlScenarios {
    @Test
    void aLoadKeepsBelowItsRateAppliesTheLogMeanwhileAndResumesAfterAKill() {
        open(MYSQL_80);
        database.commit(Writers.items(5000));
        long started = System.nanoTime();
        InstepProcess run = scenario.settings("audit: 0", "load_rate: 100").start();
        Wait.until(run::toString, Wait.LIMIT, () -> exists("item:150"));

        database.commit(new Edit.Put(9000, "east", 1, "from the log"));
        Wait.until(run::toString, Wait.LIMIT, () -> exists("item:9000"));
        scenario.instep("status").exits(0, "loading", "rows");
        run.kill();
        long seconds = Duration.ofNanos(System.nanoTime() - started).toSeconds() + 1;
        assertThat(scenario.redis().<Set<String>>call(redis -> redis.keys("item:*")))
                .hasSizeLessThan((int) (100 * seconds));

        // A load that started over would mend this key.
        scenario.redis().call(redis -> redis.set("item:1", "loaded before the kill"));
        scenario.settings("audit: 0").once().exits(0);
        assertThat(scenario.differences()).singleElement().asString().contains("loaded before the kill");
    }

    @Test
    void aLoadPausesAtTheMemoryLimitAndGoesOnWhenThereIsRoom() {
        open(MYSQL_9);
        database.commit(Writers.items(10_000));
        database.execute("UPDATE item SET note = REPEAT('x', 500)");
        scenario.redis().call(redis -> redis.configSet("maxmemory", "10mb"));
        InstepProcess run = scenario.settings("audit: 0", "memory_limit: 50%").start();

        JsonNode paused =
                scenario.awaitStatus(now -> now.path("detail").asString("").contains("memory_limit"));
        assertThat(paused.path("state").asString()).isEqualTo("loading");
        run.awaitLine("memory_limit");
        assertThat(exists("item:10000")).isFalse();
        assertThat(scenario.redis().<String>call(redis -> redis.info("errorstats")))
                .doesNotContain("OOM");

        scenario.redis().call(redis -> redis.configSet("maxmemory", "200mb"));
        scenario.assertEqualAfterWait();
    }

    @Test
    void aRepairThatAddsNothingGoesOnAboveTheMemoryLimit() {
        open(MYSQL_84);
        scenario.settings("audit: 0", "memory_limit: 1%").load();
        scenario.redis().call(redis -> redis.configSet("maxmemory", "20mb"));

        assertEqualAfter("TRUNCATE item", "INSERT INTO item (id, shop, qty) VALUES (3, 'east', 1)");
        scenario.instep("verify", "--repair").exits(0);
    }

    @Test
    void keysThatAreAlreadyThereNeedAdopt() {
        open(MARIADB);
        scenario.redis()
                .call(redis -> redis.mset("item:1", "stale", "item:999", "{\"id\":999,\"qty\":1}", "item:998", "mine"));
        Map<String, Object> before = scenario.cache().contents();

        scenario.standardViews("item").once().exits(2, "already has keys", "adopt: true");
        assertThat(scenario.cache().contents()).isEqualTo(before);

        scenario.views("item: {from: item, key: \"item:{id}\", adopt: true}")
                .once()
                .exits(0);
        scenario.expectAlso(unused -> Map.of("item:998", "mine")).assertEqual();
        scenario.instep("verify").exits(0, "foreign: item:998");
    }

    @Test
    void adoptedKeysThatWereRightLoseTheirLifetimes() {
        open(MARIADB);
        scenario.views("""
                row: {from: item, key: "row:{id}", adopt: true}
                fields: {from: item, as: hash, key: "fields:{id}", adopt: true}
                all: {from: item, as: set, key: all, member: id, adopt: true}
                ranked: {from: item, as: zset, key: ranked, member: id, score: qty, adopt: true}
                size: {from: item, as: count, key: size, adopt: true}
                """);
        scenario.once().exits(0);
        Set<String> keys = scenario.cache().contents().keySet();
        assertThat(keys).contains("row:1", "fields:1", "all", "ranked", "size");
        try (Jedis redis = scenario.redis().client()) {
            redis.keys("instep:*").forEach(redis::del);
            keys.forEach(key -> redis.expire(key, 3600));

            scenario.once().exits(0);
            assertThat(keys)
                    .allSatisfy(key -> assertThat(redis.ttl(key)).as(key).isEqualTo(-1));
        }
    }

    @Test
    void adoptedStreamsLoseTheirLifetimesAndForeignKeysKeepTheirs() {
        open(MARIADB);
        scenario.once().exits(0);
        scenario.addViews("""
                all: {from: item, as: stream, key: all, adopt: true}
                each: {from: item, as: stream, key: "each:{id}", adopt: true}
                """);
        try (Jedis redis = scenario.redis().client()) {
            List<String> streams = List.of("all", "each:1");
            for (String key : streams) {
                redis.xadd(key, StreamEntryID.NEW_ENTRY, Map.of("op", "earlier"));
                redis.expire(key, 3600);
            }
            redis.set("each:999", "mine");
            redis.expire("each:999", 3600);

            scenario.once().exits(0);

            assertThat(streams)
                    .allSatisfy(key -> assertThat(redis.ttl(key)).as(key).isEqualTo(-1));
            assertThat(streams)
                    .allSatisfy(key -> assertThat(redis.xlen(key)).as(key).isEqualTo(2));
            assertThat(redis.ttl("each:999")).isPositive();
        }
    }

    private boolean exists(String key) {
        return scenario.redis().call(redis -> redis.exists(key));
    }
}
