package dev.instep.source.mongodb.log;

import com.mongodb.MongoException;
import dev.instep.source.mongodb.bson.Bson;
import dev.instep.source.mongodb.query.Catalog;
import dev.instep.source.mongodb.server.ClusterTime;
import dev.instep.source.mongodb.server.Cursor;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.source.mongodb.server.Failures;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bson.BsonInt32;
import org.jspecify.annotations.Nullable;

/** What the oplog holds, found out by opening change streams: the account may not read it. Thread-safe. */
public final class Oplog {
    /** A stream fails at its first entry if the oplog is too short. Past that it may scan for long, to no purpose. */
    private static final int GLANCE_MS = 200;

    /** A witness that exists is the stream's first event, so this wait runs out only where it is gone. */
    private static final int WITNESS_MS = 3000;

    private final Deployment deployment;
    private final Catalog catalog;
    private volatile @Nullable String watchable;

    public Oplog(Deployment deployment, Catalog catalog) {
        this.deployment = deployment;
        this.catalog = catalog;
    }

    public OplogPosition end() {
        long time = deployment.isSharded() ? onAnyCollection(this::clock) : deployment.lastWrite();
        return new OplogPosition(deployment.name(), time, null);
    }

    public Optional<String> whyLost(OplogPosition position) {
        if (!position.log().equals(deployment.name())) {
            return Optional.of("the position is in the replica set " + position.log() + ", not " + deployment.name());
        }
        if (!end().covers(position)) {
            return Optional.of("the position lies beyond the end of the oplog");
        }
        OplogPosition.Witness witness = position.witness();
        if (witness != null) {
            try {
                return lacks(witness)
                        ? Optional.of("the oplog lacks a change that was applied, so it is of another history")
                        : Optional.empty();
            } catch (MongoException e) {
                // It may have aged out, or its collection may no longer be served.
                rethrowUnless(e, Failures.HISTORY_LOST, Failures.UNAUTHORIZED, Failures.OUT_OF_TIME);
            }
        }
        return onAnyCollection(collection -> reaches(collection, position.time()))
                ? Optional.empty()
                : Optional.of(Failures.OPLOG_TOO_SHORT);
    }

    public boolean mayWatch(String collection) {
        try {
            clock(collection);
            watchable = collection;
            return true;
        } catch (MongoException e) {
            rethrowUnless(e, Failures.UNAUTHORIZED);
            return false;
        }
    }

    /** Whether the oplog has every entry of the last so many seconds, as has one that has never wrapped. */
    public boolean spans(int seconds) {
        long since = ClusterTime.minusSeconds(end().time(), seconds);
        return onAnyCollection(collection -> reaches(collection, since));
    }

    /** Opening a stream visits every shard, so the clock in the reply has passed the commits of all. */
    private long clock(String collection) {
        try (Cursor cursor = deployment.connection().cursor(Watch.of(collection).fromNow())) {
            return cursor.clusterTime();
        }
    }

    private boolean lacks(OplogPosition.Witness witness) {
        return firstEventTime(witness.collection(), witness.time(), WITNESS_MS) > witness.time();
    }

    private boolean reaches(String collection, long time) {
        try {
            firstEventTime(collection, time, GLANCE_MS);
            return true;
        } catch (MongoException e) {
            rethrowUnless(e, Failures.HISTORY_LOST, Failures.OUT_OF_TIME);
            return e.getCode() == Failures.OUT_OF_TIME;
        }
    }

    /** The time of the first event from this time on, or else how far the stream has looked. */
    private long firstEventTime(String collection, long time, int limitMs) {
        try (Cursor cursor = deployment
                .connection()
                .cursor(Watch.of(collection).from(time, 1).append("maxTimeMS", new BsonInt32(limitMs)))) {
            if (deployment.isSharded() && cursor.isEmpty()) {
                cursor.await(1, limitMs); // A router answers before its shards have looked.
            }
            byte[] bytes = cursor.bytes();
            return cursor.isEmpty() ? cursor.resumeTime() : new Event(bytes, Bson.value(bytes, cursor.first())).time;
        }
    }

    /** A stream of a collection that does not exist serves as well, for an account that may watch the database. */
    private <T> T onAnyCollection(Function<String, T> question) {
        String collection = watchable;
        if (collection == null) {
            collection = Stream.concat(catalog.names().stream().filter(this::mayWatch), Stream.of("instep"))
                    .findFirst()
                    .orElseThrow();
        }
        return question.apply(collection);
    }

    private static void rethrowUnless(MongoException failure, Integer... codes) {
        if (Stream.of(codes).noneMatch(code -> code == failure.getCode())) {
            throw failure;
        }
    }
}
