package dev.instep.target.redis;

import static dev.instep.contracts.target.Samples.commit;
import static dev.instep.contracts.target.Samples.entries;
import static dev.instep.contracts.target.Samples.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.kit.Certificates;
import dev.instep.kit.Ports;
import dev.instep.kit.RedisServer;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** URLs, log-ins, certificates, rights and settings that are refused. */
class AccessTest {
    private static final int TLS_PORT = Ports.free();

    @AutoClose
    private static RedisServer server;

    @AutoClose
    private final Targets targets = new Targets();

    @BeforeAll
    static void start() {
        server = RedisServer.start(Certificates.shared().redisOptions(TLS_PORT));
    }

    @BeforeEach
    void reset() {
        server.flush();
        server.call(client -> client.aclDelUser("instep"));
        LeastAcl.grant(server, false);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "redis://HOST,HOST | several hosts",
                "redis://HOST/cache | in place of a database number",
                "redis://HOST/99 | has no database 99",
                "redis://HOST?timout=1 | unknown option 'timout'",
                "redis://HOST?timeout=0 | whole seconds",
                "redis://HOST?sentinel_password=hunter2 | unknown option 'sentinel_password'",
                "rediss://HOST?tls=false | tls=false",
                "rediss://HOST?tls_ca=absent.pem | absent.pem",
                "redis://instep:hunter2@HOST | rejects the password of user 'instep'",
                "redis-sentinel://HOST | lacks the name",
                "redis-cluster://HOST/1 | database 1",
                "redis-cluster://HOST | is not a node of a cluster"
            })
    void aWrongUrlIsRefusedWithoutItsPassword(String url, String cause) {
        assertThatThrownBy(() -> targets.open(url.replace("HOST", server.address())))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://HOST", "redis-sentinel://HOST/main", "redis-cluster://HOST"})
    void anAbsentServerIsUnavailable(String url) {
        String absent = "127.0.0.1:" + Ports.free();

        assertThatThrownBy(() -> targets.open(url.replace("HOST", absent)))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll(absent, "cannot be reached");
    }

    @Test
    void aPasswordAloneLogsInTheDefaultUser() {
        try (RedisServer locked = RedisServer.start("--requirepass", "p@ss:w")) {
            assertThatThrownBy(() -> targets.open(locked.url()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("asks for a password");
            assertThat(targets.open("redis://:p@ss:w@" + locked.address()).check())
                    .isEmpty();
        }
    }

    @Test
    void anUnknownAuthorityIsRefused() {
        assertThatThrownBy(() -> targets.open("rediss://localhost:" + TLS_PORT))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("tls_ca");
    }

    @Test
    void aCertificateForAnotherHostIsRefused() {
        Certificates other = Certificates.createFor("dns:other.invalid");
        int port = Ports.free();
        try (RedisServer misnamed = RedisServer.start(other.redisOptions(port))) {
            assertThatThrownBy(() -> targets.open("rediss://localhost:" + port + "?tls_ca=" + other.ca()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("not trusted", "localhost");
            assertThat(targets.open(misnamed.url()).check()).isEmpty();
        }
    }

    @Test
    void aPlainUrlForATlsPortSaysSo() {
        assertThatThrownBy(() -> targets.open("redis://localhost:" + TLS_PORT))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("rediss://");
    }

    @Test
    void theLeastAclDeniesConfigAndPassesTheCheck() {
        assertThat(server.<String>call(client -> client.aclDryRun("instep", "config", "get", "maxmemory")))
                .contains("no permissions");
        assertThat(targets.open(LeastAcl.logIn(server.url())).check()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"-zadd -info, +info +zadd", "-multi, +multi", "-exec, +exec", "-watch, +watch", "resetkeys, ~instep:*"})
    void theCheckNamesMissingRightsAndWritesNothing(String revoked, String cure) {
        server.call(client -> client.aclSetUser("instep", revoked.split(" ")));

        List<Problem> problems = targets.open(LeastAcl.logIn(server.url())).check();

        assertThat(problems).singleElement().extracting(Problem::cure).isEqualTo("Run ACL SETUSER instep " + cure);
        assertThat(server.<Long>call(Jedis::dbSize)).isZero();
    }

    @Test
    void aCommitWithADeniedKeyIsRefusedWhole() {
        server.call(client -> client.aclSetUser("instep", "resetkeys", "~instep:*", "~value:*"));
        Target target = targets.writer(LeastAcl.logIn(server.url()));
        List<Writes> writes = Stream.of(view(Shape.VALUE), view(Shape.SET))
                .map(space -> new Writes(space, entries(space, 1, 1)))
                .toList();

        assertThatThrownBy(() -> commit(target, new Commit(writes, Map.of(), null)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("NOPERM");
        assertThat(server.<Boolean>call(client -> client.exists("value:0"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"allkeys-lru, 100mb, 1", "allkeys-random, 100mb, 1", "allkeys-lru, 0, 0", "volatile-lru, 100mb, 0"})
    void f59OnlyAPolicyThatCanEvictAViewIsRefused(String policy, String limit, int problems) {
        server.call(client -> client.configSet(Map.of("maxmemory-policy", policy, "maxmemory", limit)));
        try {
            assertThat(targets.open(LeastAcl.logIn(server.url())).check())
                    .hasSize(problems)
                    .allMatch(problem -> problem.fatal() && problem.cause().contains(policy));
        } finally {
            server.call(client -> client.configSet("maxmemory", "0"));
        }
    }
}
