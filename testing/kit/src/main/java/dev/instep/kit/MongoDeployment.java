package dev.instep.kit;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** A real MongoDB that wants passwords: a replica set with quick elections, a sharded cluster, or a standalone. */
public final class MongoDeployment implements AutoCloseable {
    private static final String ROOT = "root";
    private static final int HISTORY_LOST = 286;
    private static final String QUICK_NOOPS = "--setParameter=periodicNoopIntervalSecs=1";

    private final String password = "pw-" + UUID.randomUUID();
    private final List<MongoServer> servers = new ArrayList<>();
    private final List<MongoServer> entrances = new ArrayList<>();
    private final Path keyFile = keyFile();
    private boolean passwords = true;
    private @Nullable String setName;
    private @Nullable MongoClient root;

    private static final class Shared {
        static final MongoDeployment INSTANCE = replicaSet(1);
    }

    private MongoDeployment() {}

    /** This JVM's one-node replica set. Use a database of your own; leave its settings alone and do not close it. */
    public static MongoDeployment shared() {
        return Shared.INSTANCE;
    }

    /** Options are as on the command line of {@code mongod}: {@code "--oplogSize=1"}. */
    public static MongoDeployment replicaSet(int members, String... options) {
        return startSet(new MongoDeployment(), members, 0, options);
    }

    /** A one-node replica set that lets anybody on this machine in, as a demo wants. */
    public static MongoDeployment withoutPasswords() {
        MongoDeployment set = new MongoDeployment();
        set.passwords = false;
        return startSet(set, 1, 0);
    }

    /** Options for an oplog that {@link #rollOplog} can roll over quickly: it is cut only behind a checkpoint. */
    public static String[] smallOplog(int megabytes) {
        return new String[] {"--oplogSize=" + megabytes, "--syncdelay=1"};
    }

    /** Two members with data, then an arbiter. */
    public static MongoDeployment withArbiter() {
        return startSet(new MongoDeployment(), 2, 1);
    }

    private static MongoDeployment startSet(MongoDeployment set, int members, int arbiters, String... options) {
        String name = "rs" + UUID.randomUUID().toString().substring(0, 8);
        set.setName = name;
        for (int i = 0; i < members + arbiters; i++) {
            set.entrances.add(set.node(options, "--replSet=" + name));
        }
        together(set.entrances.stream().map(server -> server::restart));
        initiate(name, set.entrances, members);
        set.createRoot();
        return set;
    }

    public static MongoDeployment standalone() {
        MongoDeployment alone = new MongoDeployment();
        alone.entrances.add(alone.node(new String[0]));
        alone.entrances.get(0).restart();
        alone.createRoot();
        return alone;
    }

    /** Two routers before the one-node shards {@code config} and {@code other}, which write a no-op every second. */
    public static MongoDeployment sharded(String... options) {
        MongoDeployment cluster = new MongoDeployment();
        MongoServer config = cluster.node(options, "--configsvr", "--replSet=config", QUICK_NOOPS);
        MongoServer other = cluster.node(options, "--shardsvr", "--replSet=other", QUICK_NOOPS);
        together(Stream.of(() -> startAlone(config, "config"), () -> startAlone(other, "other")));
        for (int i = 0; i < 2; i++) {
            cluster.entrances.add(MongoServer.router(
                    List.of("--configdb=config/" + config.address(), "--keyFile=" + cluster.keyFile)));
        }
        cluster.servers.addAll(cluster.entrances);
        together(cluster.entrances.stream().map(router -> router::restart));
        cluster.createRoot();
        cluster.admin(new Document("transitionFromDedicatedConfigServer", 1));
        cluster.admin(new Document("addShard", "other/" + other.address()));
        return cluster;
    }

    /** The members of a replica set, or the routers of a cluster. */
    public List<MongoServer> members() {
        return List.copyOf(entrances);
    }

    /** Every process, shards included. */
    public List<MongoServer> servers() {
        return List.copyOf(servers);
    }

    /** Waits for a replica set to have a primary. */
    public MongoServer primary() {
        List<MongoServer> found = new ArrayList<>();
        Wait.until("a primary", () -> {
            askPrimary()
                    .ifPresent(address -> entrances.stream()
                            .filter(server -> server.address().equals(address))
                            .forEach(found::add));
            return !found.isEmpty();
        });
        return found.get(0);
    }

    /** Writes until the oplog, which must be a {@link #smallOplog}, has lost all that it holds now. On a cluster, one shard's has. */
    public void rollOplog() {
        BsonTimestamp now = admin(new Document("appendOplogNote", 1).append("data", new Document()))
                .get("operationTime", BsonTimestamp.class);
        MongoCollection<Document> filler = client().getDatabase("filler").getCollection("filler");
        Wait.until("the oplog to roll over", () -> {
            filler.insertOne(new Document("bytes", new byte[2 << 20]));
            filler.deleteMany(new Document());
            try (var stream = filler.watch()
                    .startAtOperationTime(now)
                    .maxAwaitTime(100, TimeUnit.MILLISECONDS)
                    .batchSize(1)
                    .cursor()) {
                stream.tryNext();
                return false;
            } catch (MongoException e) {
                return e.getCode() == HISTORY_LOST;
            }
        });
    }

    /** Makes the primary hand over to another member, and waits for that. */
    public void stepDown() {
        MongoServer former = primary();
        Wait.until("another primary", () -> {
            try {
                if (primary() == former) {
                    admin(new Document("replSetStepDown", 6).append("secondaryCatchUpPeriodSecs", 5));
                }
                return primary() != former;
            } catch (MongoException noSuccessorYet) {
                return false;
            }
        });
    }

    /** Replaces a replica set with an empty one of the same name at the same addresses. */
    public void recreate() {
        disconnect();
        entrances.forEach(MongoServer::erase);
        together(entrances.stream().map(server -> server::restart));
        initiate(String.valueOf(setName), entrances, entrances.size());
        createRoot();
    }

    /** The administrator's client, which is not to be closed. */
    public synchronized MongoClient client() {
        if (root == null) {
            root = MongoClients.create(rootUrl());
        }
        return root;
    }

    public Document admin(Document command) {
        return client().getDatabase("admin").runCommand(command);
    }

    public String rootUrl() {
        return url(ROOT + ":" + password + "@", "");
    }

    /** A new database, with an account that may read it. */
    public MongoAccount createDatabase() {
        return createDatabase("db_" + UUID.randomUUID().toString().substring(0, 8));
    }

    public MongoAccount createDatabase(String name) {
        return MongoAccount.reader(this, name);
    }

    String url(String login, String database) {
        String hosts = entrances.stream().map(MongoServer::address).collect(Collectors.joining(","));
        return "mongodb://" + login + hosts + "/" + database + (setName == null ? "" : "?replicaSet=" + setName);
    }

    @Override
    public void close() {
        disconnect();
        servers.forEach(MongoServer::close);
    }

    private synchronized void disconnect() {
        if (root != null) {
            root.close();
            root = null;
        }
    }

    private Optional<String> askPrimary() {
        try {
            return Optional.ofNullable(admin(new Document("hello", 1)).getString("primary"));
        } catch (MongoException electing) {
            return Optional.empty();
        }
    }

    private MongoServer node(String[] options, String... role) {
        List<String> all = new ArrayList<>(List.of(options));
        all.addAll(List.of(role));
        if (passwords) {
            all.add("--keyFile=" + keyFile);
        }
        MongoServer node = MongoServer.node(all);
        servers.add(node);
        return node;
    }

    /** A server without accounts lets a client on loopback create the first. */
    private void createRoot() {
        try (MongoClient client = MongoClients.create(url("", ""))) {
            client.getDatabase("admin")
                    .runCommand(new Document("createUser", ROOT)
                            .append("pwd", password)
                            .append("roles", List.of("root"))
                            .append("mechanisms", List.of("SCRAM-SHA-256")));
        }
    }

    private static void startAlone(MongoServer server, String name) {
        server.restart();
        initiate(name, List.of(server), 1);
    }

    private static void initiate(String name, List<MongoServer> servers, int withData) {
        List<Document> members = new ArrayList<>();
        for (MongoServer server : servers) {
            members.add(new Document("_id", members.size())
                    .append("host", server.address())
                    .append("arbiterOnly", members.size() >= withData));
        }
        Document settings = new Document("electionTimeoutMillis", 2000).append("heartbeatIntervalMillis", 500);
        Document config = new Document("_id", name).append("members", members).append("settings", settings);
        try (MongoClient first = direct(servers.get(0))) {
            first.getDatabase("admin").runCommand(new Document("replSetInitiate", config));
        }
        Wait.until("the first election", () -> servers.stream().anyMatch(MongoDeployment::isPrimary));
    }

    private static boolean isPrimary(MongoServer server) {
        try (MongoClient client = direct(server)) {
            return client.getDatabase("admin")
                    .runCommand(new Document("hello", 1))
                    .getBoolean("isWritablePrimary");
        }
    }

    private static MongoClient direct(MongoServer server) {
        return MongoClients.create("mongodb://" + server.address() + "/?directConnection=true");
    }

    private static void together(Stream<Runnable> steps) {
        steps.map(step -> CompletableFuture.runAsync(step, task -> new Thread(task, "mongodb-start").start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static Path keyFile() {
        return KitException.attempt("write a key file", () -> {
            Path file = Folders.temporary("mongodb-key").resolve("key");
            Files.writeString(file, UUID.randomUUID().toString().replace("-", ""));
            return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
        });
    }
}
