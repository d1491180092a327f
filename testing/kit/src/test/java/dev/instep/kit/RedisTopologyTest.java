package dev.instep.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class RedisTopologyTest {
    @Test
    void sentinelsPromoteTheReplica() {
        try (RedisSentinel redis = RedisSentinel.start()) {
            RedisServer replica = redis.replica();

            redis.failover();

            assertThat(redis.primary()).isSameAs(replica);
            assertThat(replica.<String>call(client -> client.set("k", "v"))).isEqualTo("OK");
        }
    }

    @Test
    void aClusterKeepsKeysThroughASlotMoveAndAFailover() {
        try (RedisCluster cluster = RedisCluster.start(2, 1)) {
            int slot = RedisCluster.slotOf("{a}");
            RedisServer from = cluster.ownerOf(slot);
            RedisServer to = cluster.ownerOf(0);
            from.call(client -> client.mset("{a}1", "one", "{a}2", "two"));

            RedisCluster.SlotMove move = cluster.beginMove(slot, to);
            move.moveKeys(1);
            assertThat(from.call(Jedis::dbSize)).isEqualTo(1L);
            assertThatThrownBy(() -> from.call(client -> client.get("{a}3"))).hasMessageStartingWith("ASK");
            move.finish();
            RedisServer promoted = cluster.failover(to);

            assertThat(cluster.ownerOf(slot)).isSameAs(promoted).isNotSameAs(to);
            try (var client = cluster.client()) {
                assertThat(client.mget("{a}1", "{a}2")).containsExactly("one", "two");
            }
        }
    }
}
