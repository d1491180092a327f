package dev.instep.source.mongodb.server;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the driver's failures mean to a pipeline, in words that a user can act on. */
public final class Failures {
    public static final int UNAUTHORIZED = 13;
    public static final int NO_SUCH_COLLECTION = 26;
    public static final int OUT_OF_TIME = 50;
    public static final int HISTORY_LOST = 286;
    public static final String OPLOG_TOO_SHORT = "the oplog no longer reaches back to the position";

    private static final int SNAPSHOT_TOO_OLD = 239;
    private static final int SNAPSHOT_UNAVAILABLE = 246;
    private static final int STALE_CHUNK_HISTORY = 250;
    private static final int STREAM_BROKEN = 280;
    private static final String ONE_NODE_SET = "Make it a one-node replica set: restart mongod with --replSet rs0 (in"
            + " mongod.conf, replication.replSetName: rs0; with passwords also a security.keyFile), then run"
            + " rs.initiate() in mongosh once. Its data stays.";

    private Failures() {}

    /** Whether the server cannot show its data as of the time asked for. */
    public static boolean lacksSnapshot(MongoCommandException failure) {
        int code = failure.getErrorCode();
        return code == SNAPSHOT_TOO_OLD || code == SNAPSHOT_UNAVAILABLE || code == STALE_CHUNK_HISTORY;
    }

    static RefusedException standalone(Endpoint endpoint) {
        return new RefusedException(List.of(
                Problem.unlogged(endpoint + " is a standalone MongoDB, which has no change streams.", ONE_NODE_SET)));
    }

    static RefusedException tooOld(Endpoint endpoint) {
        return new RefusedException(endpoint + " is older than MongoDB 6.0.", "Upgrade it.");
    }

    public static RuntimeException explain(MongoException failure, Endpoint endpoint, ClusterDescription cluster) {
        if (failure instanceof MongoSecurityException && root(failure) instanceof MongoCommandException) {
            return new RefusedException(
                    endpoint + " did not accept the user and password.",
                    "Correct them. If the account was created in another database, add it, as in ?authSource=admin.");
        }
        if (failure instanceof MongoIncompatibleDriverException) {
            return tooOld(endpoint);
        }
        if (failure instanceof MongoTimeoutException) {
            return noServer(endpoint, cluster);
        }
        if (failure.getCode() == OUT_OF_TIME) {
            return new UnavailableException(endpoint + " did not answer in time. It may be overloaded, or a majority of"
                    + " its members may be down.");
        }
        if (!(failure instanceof MongoCommandException refusal)) {
            return new UnavailableException("The link to " + endpoint + " failed: " + reason(failure) + ".");
        }
        return switch (refusal.getErrorCode()) {
            case HISTORY_LOST -> new LogLostException(OPLOG_TOO_SHORT);
            case STREAM_BROKEN -> new LogLostException("the change stream ended: " + refusal.getErrorMessage());
            case UNAUTHORIZED ->
                endpoint.user() == null
                        ? new RefusedException(endpoint + " wants a user and a password.", "Put them in the URL.")
                        : new RefusedException(
                                "The account of " + endpoint + " lacks a privilege.",
                                "Grant it find and changeStream on the collections; 'instep check' names them.");
            default ->
                new UnavailableException(
                        endpoint + " answered " + refusal.getErrorCodeName() + ": " + refusal.getErrorMessage());
        };
    }

    private static RuntimeException noServer(Endpoint endpoint, ClusterDescription cluster) {
        Optional<Throwable> distrust = cluster.getServerDescriptions().stream()
                .flatMap(server -> causes(server.getException()))
                .filter(GeneralSecurityException.class::isInstance)
                .findFirst();
        if (distrust.isPresent()) {
            return new RefusedException(
                    "The certificate of " + endpoint + " is not trusted: " + reason(distrust.get()) + ".",
                    "Point tls_ca at its authority's PEM file, and use a host name that the certificate holds.");
        }
        String states = Stream.concat(
                        Stream.ofNullable(cluster.getSrvResolutionException()).map(Failures::reason),
                        cluster.getServerDescriptions().stream().map(Failures::state))
                .collect(Collectors.joining("; "));
        return new UnavailableException(endpoint + " cannot be reached, or has no primary (" + states + ").");
    }

    private static String state(ServerDescription server) {
        Throwable failure = server.getException();
        if (failure != null || !server.isOk()) {
            return server.getAddress() + ": " + (failure == null ? "no answer" : reason(failure));
        }
        return server.getAddress() + (server.getSetName() == null ? " awaits rs.initiate()" : " is not the primary");
    }

    private static String reason(Throwable failure) {
        Throwable root = root(failure);
        return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    private static Throwable root(Throwable failure) {
        return causes(failure).reduce(failure, (outer, inner) -> inner);
    }

    private static Stream<Throwable> causes(@Nullable Throwable failure) {
        return failure == null ? Stream.of() : Stream.concat(Stream.of(failure), causes(failure.getCause()));
    }
}
