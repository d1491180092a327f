package dev.instep.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** A primary and a replica, watched by three sentinels. */
public final class RedisSentinel implements AutoCloseable {
    /** The name that the sentinels know the primary by. */
    public static final String MASTER = "main";

    private static final int SENTINELS = 3;

    private final List<RedisServer> servers;
    private final List<RedisServer> sentinels;

    private RedisSentinel(List<RedisServer> servers, List<RedisServer> sentinels) {
        this.servers = servers;
        this.sentinels = sentinels;
    }

    /** Starts all five, and waits until they could fail over. The options go to the primary and the replica. */
    public static RedisSentinel start(String... options) {
        RedisServer primary = RedisServer.start(options);
        RedisServer replica = RedisServer.start(options);
        replica.replicateFrom(primary);
        String config = String.join(
                "\n",
                "sentinel monitor " + MASTER + " " + Ports.HOST + " " + primary.port() + " 2",
                "sentinel down-after-milliseconds " + MASTER + " 2000",
                "sentinel failover-timeout " + MASTER + " 5000\n");
        List<RedisServer> sentinels = Stream.generate(
                        () -> RedisServer.start(RedisServer.Flavour.REDIS, config, List.of("--sentinel")))
                .limit(SENTINELS)
                .toList();
        String acquainted = "slaves=1,sentinels=" + SENTINELS;
        for (RedisServer sentinel : sentinels) {
            Wait.until(
                    "the sentinels to meet",
                    () -> sentinel.call(client -> client.info("sentinel")).contains(acquainted));
        }
        return new RedisSentinel(List.of(primary, replica), sentinels);
    }

    public String url() {
        return "redis-sentinel://" + RedisServer.addresses(sentinels) + "/" + MASTER;
    }

    public List<RedisServer> sentinels() {
        return sentinels;
    }

    /** The primary, according to the first sentinel that runs. */
    public RedisServer primary() {
        return primaryAccordingTo(runningSentinels().get(0));
    }

    public RedisServer replica() {
        return servers.get(1 - servers.indexOf(primary()));
    }

    /** Has a sentinel promote the replica, and returns it. The old primary takes writes for some seconds more. */
    public RedisServer failover() {
        RedisServer replica = replica();
        Wait.until("a sentinel to begin a failover", this::requestFailover);
        return awaitPrimary(replica);
    }

    /** Kills the primary, waits until the sentinels have promoted the replica, and returns that. */
    public RedisServer killPrimary() {
        RedisServer replica = replica();
        primary().kill();
        return awaitPrimary(replica);
    }

    /** Waits until every running sentinel names this server as the primary. */
    public RedisServer awaitPrimary(RedisServer server) {
        Wait.until(
                "the sentinels to promote " + server.address(),
                () -> runningSentinels().stream().map(this::primaryAccordingTo).allMatch(server::equals));
        return server;
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        servers.forEach(RedisServer::close);
    }

    private boolean requestFailover() {
        try {
            runningSentinels().get(0).call(client -> client.sendCommand(Protocol.Command.SENTINEL, "FAILOVER", MASTER));
            return true;
        } catch (JedisDataException noReplicaIsReadyYet) {
            return false;
        }
    }

    private List<RedisServer> runningSentinels() {
        return sentinels.stream().filter(RedisServer::isRunning).toList();
    }

    private RedisServer primaryAccordingTo(RedisServer sentinel) {
        List<?> address = (List<?>) sentinel.call(
                client -> client.sendCommand(Protocol.Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", MASTER));
        int port = Integer.parseInt(new String((byte[]) address.get(1), UTF_8));
        return servers.stream()
                .filter(server -> server.port() == port)
                .findFirst()
                .orElseThrow();
    }
}
