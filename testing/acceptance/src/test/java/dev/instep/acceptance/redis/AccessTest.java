package dev.instep.acceptance.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Cache;
import dev.instep.acceptance.harness.Result;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.Certificates;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Ports;
import dev.instep.kit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Valkey, TLS and an ACL user, each through a load, live writes, a repair and the commands. */
class AccessTest {
    private static final String PASSWORD = "s3cret-of-the-test";

    @Test
    void valkeyServesAsRedisDoes() {
        try (RedisServer valkey = RedisServer.start(RedisServer.Flavour.VALKEY);
                Scenario scenario = Stage.scenario(Cache.of(valkey))) {
            exercise(scenario, valkey);
        }
    }

    @Test
    void tlsVerifiesTheServerAndCarriesEverything() {
        Certificates certificates = Certificates.shared();
        int port = Ports.free();
        try (Scenario scenario = Stage.scenario(certificates.redisOptions(port))) {
            String url = "rediss://" + Ports.HOST + ":" + port;
            scenario.target(url).once().exits(2, "is not trusted", "tls_ca=FILE");
            exercise(scenario.target(url + "?tls_ca=" + certificates.ca()), scenario.redis());
        }
    }

    @Test
    void leastDocumentedAclSufficesWithConfigDenied() throws IOException {
        try (Scenario scenario = Stage.scenario()) {
            RedisServer redis = scenario.redis();
            redis.call(client -> client.aclSetUser("instep", "on", ">" + PASSWORD, "~instep:*"));
            redis.call(client -> client.aclSetUser("instep", "~item:*", "~fields:*", "~shop:*"));
            String[] commands = documentedCommands();
            redis.call(client -> client.aclSetUser("instep", commands));
            assertThat(redis.<String>call(client -> client.aclDryRun("instep", "CONFIG", "GET", "maxmemory")))
                    .contains("no permissions");
            scenario.target("redis://instep:" + PASSWORD + "@" + redis.address());

            redis.call(client -> client.aclSetUser("instep", "-zadd"));
            Result refusal = scenario.instep("check").exits(2, "ACL SETUSER instep +zadd");
            redis.call(client -> client.aclSetUser("instep", "+zadd"));

            exercise(scenario, redis);
            assertThat(refusal.output() + scenario.log()).doesNotContain(PASSWORD);
        }
    }

    /** The commands that the first ACL statement of docs/redis.md grants. */
    private static String[] documentedCommands() throws IOException {
        String page = Files.readString(InstepProcess.root().resolve("docs/redis.md"));
        int start = page.indexOf("ACL SETUSER instep on");
        return Stream.of(page.substring(start, page.indexOf("```", start)).split("[\\s']+"))
                .filter(word -> word.startsWith("+"))
                .toArray(String[]::new);
    }

    private static void exercise(Scenario scenario, RedisServer redis) {
        InstepProcess run = scenario.start();
        Stage.underLoad(scenario, writers -> run.awaitLine("following the log"));
        scenario.assertEqualAfterWait();

        redis.call(client -> client.del(Stage.EAST_ITEMS) + client.sadd("shop:nowhere:items", "7"));
        scenario.instep("verify", "--repair").exits(0, "shop:nowhere:items");
        scenario.assertEqual();

        assertThat(run.terminate()).isZero();
        assertThat(run.output()).doesNotContain("Trying again");
        scenario.instep("drop", "--yes").exits(0);
        assertThat(redis.call(Jedis::dbSize)).isZero();
    }
}
