package dev.instep.acceptance.redis;

import dev.instep.acceptance.harness.Cache;
import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.Ports;
import dev.instep.kit.RedisServer;
import dev.instep.kit.Wait;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** What the tests of this package set up and look at alike. */
final class Stage {
    static final int ROWS = 300;
    static final String EAST_ITEMS = "shop:east:items";
    static final String EAST_COUNT = "shop:east:count";
    static final String STATE = "instep:{instep}:state";

    private Stage() {}

    static Database database() {
        return filled(MySql.on(MySqlServer.Flavour.obtainable()));
    }

    static Database filled(Database database) {
        database.commit(Writers.items(ROWS));
        return database;
    }

    /** With a Redis of its own. The audit is off, so that it cannot be what heals. */
    static Scenario scenario(String... redisOptions) {
        return Scenario.of(database(), redisOptions).settings("audit: 0");
    }

    static Scenario scenario(Cache cache) {
        return Scenario.of(database(), cache).settings("audit: 0");
    }

    /** Puts a proxy between Instep and the scenario's Redis. */
    static FaultProxy proxy(Scenario scenario, String urlOptions) {
        FaultProxy proxy = scenario.own(FaultProxy.to(scenario.redis().port()));
        scenario.target("redis://" + Ports.HOST + ":" + proxy.port() + urlOptions);
        return proxy;
    }

    /** Does something in the middle of random writes. */
    static void underLoad(Scenario scenario, Consumer<Writers> action) {
        try (Writers writers = Writers.random(scenario.database(), ROWS)) {
            writers.awaitCommits(30);
            action.accept(writers);
            writers.awaitCommits(30);
        }
    }

    /** Commits one new row of the shop "east". */
    static void addToEast(Scenario scenario, long id) {
        scenario.database().commit(new Edit.Put(id, "east", 1, null));
    }

    /** Changes a hundred rows, and waits until Redis has them. */
    static void applyHundredChanges(Scenario scenario) {
        scenario.database()
                .commit(LongStream.rangeClosed(1, 100)
                        .<Edit>mapToObj(id -> id % 4 == 0 ? new Edit.Delete(id) : new Edit.Put(id, "moved", id, null))
                        .toList());
        scenario.awaitEqual();
    }

    /** Leaves the replica with the data that it has now: it can no longer log in to its primary. */
    static void holdBack(RedisServer replica, RedisServer primary) {
        Wait.until("the replica to catch up", () -> replica.call(Jedis::dbSize).equals(primary.call(Jedis::dbSize)));
        replica.call(client -> client.configSet(Map.of("masteruser", "nobody", "masterauth", "wrong")));
        primary.call(client -> client.clientKill(new ClientKillParams().type(ClientType.REPLICA)));
    }

    /** Waits until {@code instep status} shows all these texts. */
    static void awaitStatus(Scenario scenario, String... texts) {
        StringBuilder last = new StringBuilder();
        Wait.until(() -> List.of(texts) + " in the status:\n" + last + scenario.log(), Wait.LIMIT, () -> {
            last.replace(0, last.length(), scenario.instep("status").output());
            return Stream.of(texts).allMatch(text -> last.indexOf(text) >= 0);
        });
    }
}
