package dev.instep.source.mongodb.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import dev.instep.spi.Endpoint;
import dev.instep.spi.UnavailableException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;

/** The replica set or sharded cluster behind a URL. Thread-safe. */
public final class Deployment implements AutoCloseable {
    private static final int WIRE_VERSION_6_0 = 17;
    private static final int LONGEST_OPLOG_SCAN_MINUTES = 60;

    private static final long HURRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Endpoint endpoint;
    private final MongoClientSettings settings;
    private final Connection connection;
    private final boolean sharded;
    private final String name;
    private volatile long hurriedUntilNanos = System.nanoTime();

    public Deployment(Endpoint endpoint, String pipeline) {
        this.endpoint = endpoint;
        this.settings = MongoUrl.settings(endpoint, pipeline);
        Greeting greeting = new Greeting();
        this.connection = Connection.open(
                MongoClientSettings.builder(settings)
                        .applyToServerSettings(server -> server.addServerListener(greeting)),
                endpoint.path());
        try {
            BsonDocument hello = guard(this::hello);
            this.sharded = new BsonString("isdbgrid").equals(hello.get("msg"));
            this.name = sharded ? "cluster" : hello.getString("setName").getValue();
        } catch (RuntimeException e) {
            connection.close();
            greeting.refuseUnlessMemberOf(settings.getClusterSettings().getRequiredReplicaSetName(), endpoint);
            throw e;
        }
    }

    /** Someone is going to wait for the streams to reach the oplog's end, which may hold no event of theirs. */
    public void hurry() {
        hurriedUntilNanos = System.nanoTime() + HURRY_NANOS;
    }

    public boolean isHurried() {
        return System.nanoTime() - hurriedUntilNanos < 0;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public String database() {
        return endpoint.path();
    }

    public boolean isSharded() {
        return sharded;
    }

    /** The replica set's name, which tells its positions from another's. */
    public String name() {
        return name;
    }

    /** For commands that answer within seconds. */
    public Connection connection() {
        return connection;
    }

    /** A new connection for change streams, which say nothing while they pass over a long stretch of the oplog. */
    public Connection patientConnection() {
        return Connection.open(
                MongoClientSettings.builder(settings)
                        .applyToSocketSettings(socket -> socket.readTimeout(LONGEST_OPLOG_SCAN_MINUTES, MINUTES)),
                database());
    }

    /** The command, with the server told to give up shortly before the link does. */
    public BsonDocument limited(BsonDocument command) {
        int replyMs = settings.getSocketSettings().getReadTimeout(MILLISECONDS);
        return command.append("maxTimeMS", new BsonInt32(replyMs - replyMs / 5));
    }

    /** The time of the latest entry in a replica set's oplog, whether or not a majority has it yet. */
    public long lastWrite() {
        return ClusterTime.of(
                hello().getDocument("lastWrite").getDocument("opTime").getTimestamp("ts"));
    }

    /** Whether the server is busy with this cursor of ours. Any account may ask that. */
    public boolean isWorkingOn(long cursor) {
        BsonDocument own = new BsonDocument("allUsers", BsonBoolean.FALSE).append("localOps", BsonBoolean.TRUE);
        return connection
                        .client()
                        .getDatabase("admin")
                        .aggregate(List.of(
                                new BsonDocument("$currentOp", own),
                                new BsonDocument("$match", new BsonDocument("command.getMore", new BsonInt64(cursor)))))
                        .first()
                != null;
    }

    /** Does some work, and turns the driver's failures into those that the engine knows. */
    public <T> T guard(Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            throw Failures.explain(e, endpoint, connection.client().getClusterDescription());
        }
    }

    private BsonDocument hello() {
        BsonDocument hello = connection.run(new BsonDocument("hello", Commands.ONE));
        if (hello.getNumber("maxWireVersion").intValue() < WIRE_VERSION_6_0) {
            throw Failures.tooOld(endpoint);
        }
        if (hello.containsKey("isreplicaset")) {
            throw new UnavailableException(endpoint + " is in no replica set yet. If it is new, run rs.initiate().");
        }
        if (!hello.containsKey("setName") && !hello.containsKey("msg")) {
            throw Failures.standalone(endpoint);
        }
        if (!hello.getBoolean("isWritablePrimary").getValue()) {
            throw new UnavailableException(endpoint + " is not the primary. To follow elections, add replicaSet="
                    + hello.getString("setName", new BsonString("NAME")).getValue() + " to the URL.");
        }
        return hello;
    }

    @Override
    public void close() {
        connection.close();
    }
}
