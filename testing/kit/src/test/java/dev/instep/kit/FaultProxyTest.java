package dev.instep.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class FaultProxyTest {
    private final RedisServer redis = RedisServer.shared();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(redis.port());

    @AutoClose
    private final Jedis client = new Jedis(Ports.HOST, proxy.port(), 60_000);

    @BeforeEach
    void connect() {
        client.flushAll();
    }

    @Test
    void aRequestWhoseReplyIsDroppedStillTakesEffect() {
        proxy.dropReplyTo("INCR");
        client.set("n", "1");

        assertThatThrownBy(() -> client.incr("n")).isInstanceOf(JedisConnectionException.class);
        assertThat(valueThroughANewLink("n")).isEqualTo("2");
        assertThat(proxy.triggeredCuts()).isEqualTo(1);
    }

    @Test
    void cutsAfterExactlyTheGivenBytes() {
        client.set("k", "x".repeat(1000));
        long before = proxy.downstreamBytes();
        proxy.cutAfter(100);

        assertThatThrownBy(() -> client.get("k")).isInstanceOf(JedisConnectionException.class);
        assertThat(proxy.downstreamBytes() - before).isEqualTo(100);
        assertThat(valueThroughANewLink("k")).hasSize(1000);
    }

    @Test
    void stalledBytesArriveLater() {
        proxy.stall();
        setAndTimeOut();
        assertThat(redis.<String>call(direct -> direct.get("k"))).isNull();

        proxy.resume();
        Wait.until("the held request", () -> "v".equals(valueThroughANewLink("k")));
    }

    @Test
    void swallowedBytesNeverArrive() {
        proxy.swallow();
        setAndTimeOut();
        proxy.resume();

        assertThat(valueThroughANewLink("k")).isNull();
    }

    @Test
    void refusesThenServesAnotherServer() {
        proxy.refuse();
        assertThatThrownBy(() -> valueThroughANewLink("k")).isInstanceOf(JedisConnectionException.class);

        try (RedisServer other = RedisServer.start()) {
            other.call(direct -> direct.set("k", "other"));
            proxy.retarget(other.port());
            proxy.resume();
            assertThat(valueThroughANewLink("k")).isEqualTo("other");
        }
    }

    private void setAndTimeOut() {
        client.getConnection().setSoTimeout(100);
        assertThatThrownBy(() -> client.set("k", "v")).hasMessageContaining("timed out");
    }

    private String valueThroughANewLink(String key) {
        try (Jedis fresh = new Jedis(Ports.HOST, proxy.port(), 60_000)) {
            return fresh.get(key);
        }
    }
}
