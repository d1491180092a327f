package dev.instep.kit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;

/** A real Redis or Valkey. It saves nothing by itself, so it restarts empty unless told to SAVE or given options. */
public final class RedisServer extends ServerProcess {
    /** The servers on offer. */
    public enum Flavour {
        REDIS,
        VALKEY;

        public ServerPackage serverPackage() {
            return switch (this) {
                case REDIS ->
                    new ServerPackage(
                            "redis",
                            "redis-server",
                            "Redis server v=([7-9]|\\d\\d)\\.",
                            "redis-server>=8",
                            List.of("redis-server", "redis-tools"));
                case VALKEY ->
                    new ServerPackage(
                            "valkey", "valkey-server", "v=", "valkey-server", List.of("valkey-server", "valkey-tools"));
            };
        }
    }

    private static final Map<Flavour, RedisServer> SHARED = new EnumMap<>(Flavour.class);
    private static final String CONFIG_FILE = "redis.conf";

    private final Flavour flavour;
    private volatile List<String> options;

    private RedisServer(Flavour flavour, List<String> options) {
        super(flavour.serverPackage().name());
        this.flavour = flavour;
        this.options = options;
    }

    /** Starts Redis. Options are as on its command line: {@code "--maxmemory", "10mb"}. */
    public static RedisServer start(String... options) {
        return start(Flavour.REDIS, options);
    }

    public static RedisServer start(Flavour flavour, String... options) {
        return start(flavour, "", List.of(options));
    }

    /** The server has a file so that it can record a change of role, as Sentinel makes it do. */
    static RedisServer start(Flavour flavour, String config, List<String> options) {
        RedisServer server = new RedisServer(flavour, options);
        KitException.perform(
                "configure Redis", () -> Files.writeString(server.folder().resolve(CONFIG_FILE), config));
        server.restart();
        return server;
    }

    /** This JVM's Redis. Flush it before use; leave its settings alone and do not close it. */
    public static RedisServer shared() {
        return shared(Flavour.REDIS);
    }

    public static synchronized RedisServer shared(Flavour flavour) {
        return SHARED.computeIfAbsent(flavour, key -> start(key));
    }

    /** Restarts the server with these options in place of those that it was started with. */
    public void restartWith(String... newOptions) {
        options = List.of(newOptions);
        restart();
    }

    public String url() {
        return "redis://" + address();
    }

    /** {@code host:port}. */
    public String address() {
        return Ports.HOST + ":" + port();
    }

    /** A new connection, not logged in, which the caller closes. */
    public Jedis client() {
        // Left to negotiate, this client warns on every connection that it cannot.
        var config = DefaultJedisClientConfig.builder()
                .autoNegotiateProtocol(false)
                .timeoutMillis((int) Wait.LIMIT.toMillis());
        return new Jedis(Ports.HOST, port(), config.build());
    }

    /** Runs commands on a connection of their own, and returns their result. */
    public <T> T call(Function<Jedis, T> commands) {
        try (Jedis client = client()) {
            return commands.apply(client);
        }
    }

    public void flush() {
        call(Jedis::flushAll);
    }

    /** Becomes a replica of the other server, and waits for the first copy. */
    public void replicateFrom(RedisServer primary) {
        call(client -> client.replicaof(Ports.HOST, primary.port()));
        Wait.until("the replica's first copy", this::isLinkedReplica);
    }

    boolean isLinkedReplica() {
        return call(client -> client.info("replication")).contains("master_link_status:up");
    }

    boolean isPrimary() {
        return isRunning() && call(client -> client.info("replication")).contains("role:master");
    }

    static String addresses(List<RedisServer> servers) {
        return servers.stream().map(RedisServer::address).collect(Collectors.joining(","));
    }

    @Override
    protected ProcessBuilder command() {
        List<String> arguments =
                new ArrayList<>(List.of(folder().resolve(CONFIG_FILE).toString()));
        arguments.addAll(List.of("--bind", Ports.HOST, "--port", String.valueOf(port())));
        arguments.addAll(List.of("--save", "", "--repl-diskless-sync-delay", "0"));
        arguments.addAll(options);
        ServerPackage server = flavour.serverPackage();
        return server.locate().command(server.program(), arguments);
    }

    /** Any reply but LOADING will do: the server may want a password. */
    @Override
    protected boolean answers() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
            socket.setSoTimeout((int) Wait.LIMIT.toMillis());
            socket.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
            String reply = new String(socket.getInputStream().readNBytes(5), US_ASCII);
            return !reply.isEmpty() && !reply.equals("-LOAD");
        } catch (IOException notYet) {
            return false;
        }
    }
}
