package dev.instep.kit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.args.ClusterFailoverOption;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A Redis Cluster whose primaries share the slots evenly at first. */
public final class RedisCluster implements AutoCloseable {
    private static final int SLOTS = 16_384;

    private final List<RedisServer> nodes = new ArrayList<>();

    private RedisCluster() {}

    /** Starts the nodes, each with these options, and waits until all agree on the layout. */
    public static RedisCluster start(int primaries, int replicasEach, String... options) {
        RedisCluster cluster = new RedisCluster();
        List<RedisServer> nodes = cluster.nodes;
        for (int index = 0; index < primaries * (1 + replicasEach); index++) {
            cluster.addNode(options);
        }
        for (int index = 0; index < primaries; index++) {
            int first = SLOTS * index / primaries;
            int last = SLOTS * (index + 1) / primaries - 1;
            nodes.get(index).call(client -> client.clusterAddSlotsRange(first, last));
        }
        cluster.awaitAgreement();
        for (int index = primaries; index < nodes.size(); index++) {
            String primary = id(nodes.get(index % primaries));
            nodes.get(index).call(client -> client.clusterReplicate(primary));
        }
        for (RedisServer replica : nodes.subList(primaries, nodes.size())) {
            Wait.until("a replica's first copy", replica::isLinkedReplica);
        }
        cluster.awaitAgreement();
        return cluster;
    }

    public static int slotOf(String key) {
        return JedisClusterCRC16.getSlot(key);
    }

    public String url() {
        return "redis-cluster://" + RedisServer.addresses(nodes);
    }

    /** A new client that follows redirections, which the caller closes. */
    public RedisClusterClient client() {
        Set<HostAndPort> seeds =
                running().stream().map(node -> HostAndPort.from(node.address())).collect(Collectors.toSet());
        return RedisClusterClient.create(seeds);
    }

    public List<RedisServer> nodes() {
        return List.copyOf(nodes);
    }

    /** The running nodes that are primaries now. */
    public List<RedisServer> primaries() {
        return nodes.stream().filter(RedisServer::isPrimary).toList();
    }

    public RedisServer ownerOf(int slot) {
        return members(running().get(0)).stream()
                .filter(member -> member.owns(slot))
                .map(this::node)
                .findFirst()
                .orElseThrow(() -> new KitException("No node owns slot " + slot));
    }

    public RedisServer replicaOf(RedisServer primary) {
        List<Member> members = members(running().get(0));
        return members.stream()
                .filter(replica -> members.stream()
                        .anyMatch(other ->
                                other.port() == primary.port() && other.id().equals(replica.primaryId())))
                .map(this::node)
                .findFirst()
                .orElseThrow(() -> new KitException(primary.address() + " has no replica."));
    }

    public void flush() {
        primaries().forEach(RedisServer::flush);
    }

    /** Moves a slot and all its keys to another primary. */
    public void moveSlot(int slot, RedisServer to) {
        beginMove(slot, to).finish();
    }

    /** Marks a slot as moving, and moves no key yet. Until the move is finished, absent keys are answered with ASK. */
    public SlotMove beginMove(int slot, RedisServer to) {
        RedisServer from = ownerOf(slot);
        to.call(client -> client.clusterSetSlotImporting(slot, id(from)));
        from.call(client -> client.clusterSetSlotMigrating(slot, id(to)));
        return new SlotMove(slot, from, to);
    }

    /** Has the primary's replica take over in good order, losing no write. Returns the new primary. */
    public RedisServer failover(RedisServer primary) {
        RedisServer replica = replicaOf(primary);
        replica.call(Jedis::clusterFailover);
        return awaitPromotion(replica);
    }

    /** Kills the primary and has its replica take over at once with what it has. Returns the new primary. */
    public RedisServer killAndReplace(RedisServer primary) {
        RedisServer replica = replicaOf(primary);
        primary.kill();
        replica.call(client -> client.clusterFailover(ClusterFailoverOption.TAKEOVER));
        return awaitPromotion(replica);
    }

    /** Waits until every running node knows all the others, gives them the same roles and slots, and serves. */
    public void awaitAgreement() {
        Wait.until("the cluster's nodes to agree", () -> {
            Set<List<Member>> layouts =
                    running().stream().map(RedisCluster::members).collect(Collectors.toSet());
            return layouts.size() == 1
                    && layouts.iterator().next().size() == nodes.size()
                    && running().stream()
                            .allMatch(node -> node.call(Jedis::clusterInfo).contains("cluster_state:ok"));
        });
    }

    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }

    /** A slot on its way from one primary to another. */
    public final class SlotMove {
        private final int slot;
        private final RedisServer from;
        private final RedisServer to;

        private SlotMove(int slot, RedisServer from, RedisServer to) {
            this.slot = slot;
            this.from = from;
            this.to = to;
        }

        /** Moves up to this many keys, and returns how many there were. */
        public int moveKeys(int limit) {
            try (Jedis client = from.client()) {
                String[] keys = client.clusterGetKeysInSlot(slot, limit).toArray(String[]::new);
                if (keys.length > 0) {
                    client.migrate(Ports.HOST, to.port(), 0, (int) Wait.LIMIT.toMillis(), new MigrateParams(), keys);
                }
                return keys.length;
            }
        }

        /** Moves the remaining keys and hands the slot over. */
        public void finish() {
            Wait.until("the slot's keys to move", () -> moveKeys(10_000) == 0);
            String owner = id(to);
            to.call(client -> client.clusterSetSlotNode(slot, owner));
            primaries().forEach(node -> node.call(client -> client.clusterSetSlotNode(slot, owner)));
            awaitAgreement();
        }
    }

    private void addNode(String... options) {
        String busPort = String.valueOf(Ports.free());
        String config = "cluster-enabled yes\ncluster-node-timeout 5000\ncluster-port " + busPort + "\n";
        RedisServer node = RedisServer.start(RedisServer.Flavour.REDIS, config, List.of(options));
        node.call(client -> client.clusterSetConfigEpoch(nodes.size() + 1L));
        String port = String.valueOf(node.port());
        for (RedisServer other : nodes) {
            other.call(client -> client.sendCommand(Protocol.Command.CLUSTER, "MEET", Ports.HOST, port, busPort));
        }
        nodes.add(node);
    }

    private RedisServer awaitPromotion(RedisServer replica) {
        Wait.until("the replica's promotion", replica::isPrimary);
        awaitAgreement();
        return replica;
    }

    private List<RedisServer> running() {
        return nodes.stream().filter(RedisServer::isRunning).toList();
    }

    private RedisServer node(Member member) {
        return nodes.stream()
                .filter(node -> node.port() == member.port())
                .findFirst()
                .orElseThrow();
    }

    private static String id(RedisServer node) {
        return node.call(Jedis::clusterMyId);
    }

    private static List<Member> members(RedisServer observer) {
        return observer.call(Jedis::clusterNodes)
                .lines()
                .sorted()
                .map(Member::parse)
                .toList();
    }

    /** A line of CLUSTER NODES, less what differs from one observer to the next. */
    private record Member(String id, int port, String primaryId, List<String> slotRanges) {
        static Member parse(String line) {
            List<String> fields = List.of(line.split(" "));
            int port = Integer.parseInt(fields.get(1).replaceFirst("[^:]*:(\\d+)@.*", "$1"));
            List<String> ranges = fields.stream()
                    .skip(8)
                    .filter(range -> !range.startsWith("["))
                    .toList();
            return new Member(fields.get(0), port, fields.get(3), ranges);
        }

        boolean owns(int slot) {
            return slotRanges.stream()
                    .map(range -> range.split("-"))
                    .anyMatch(ends ->
                            Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
        }
    }
}
