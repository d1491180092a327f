package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.server.ClusterTime;
import dev.instep.source.mongodb.server.Commands;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/**
 * The command that opens a change stream, on one collection or, for several, on their database.
 *
 * <p>The server leaves large parts out of each {@link Event}, and those documents are fetched instead. So no event
 * nears the limit of 16 MB, and a batch that is far from full is known not to have been cut short.
 *
 * @param withUpdates whether events say which fields an update touched
 */
record Watch(List<String> collections, boolean withUpdates) {
    private static final int MAX_PART_BYTES = 256 << 10;

    static Watch of(String collection) {
        return new Watch(List.of(collection), false);
    }

    /** Starts with the commits at that very time. */
    BsonDocument from(long time, int batchSize) {
        return command(new BsonDocument("startAtOperationTime", ClusterTime.timestamp(time)), batchSize);
    }

    /** Goes on behind the drop or rename that ended a stream. */
    BsonDocument after(BsonDocument resumeToken) {
        return command(new BsonDocument("startAfter", resumeToken), 0);
    }

    BsonDocument fromNow() {
        return command(new BsonDocument(), 0);
    }

    private BsonDocument command(BsonDocument start, int batchSize) {
        BsonArray stages = new BsonArray();
        stages.add(new BsonDocument("$changeStream", start.append("showExpandedEvents", BsonBoolean.TRUE)));
        boolean several = collections.size() > 1;
        if (several) {
            BsonDocument named =
                    Commands.in(collections.stream().map(BsonString::new).toList());
            BsonArray wanted = Commands.array(
                    new BsonDocument("ns.coll", named),
                    new BsonDocument("to.coll", named),
                    new BsonDocument("operationType", new BsonString("invalidate")));
            stages.add(new BsonDocument("$match", new BsonDocument("$or", wanted)));
        }
        stages.add(new BsonDocument("$project", parts()));
        return new BsonDocument("aggregate", several ? Commands.ONE : new BsonString(collections.get(0)))
                .append("pipeline", stages)
                .append("cursor", new BsonDocument("batchSize", new BsonInt32(batchSize)));
    }

    private BsonDocument parts() {
        BsonDocument parts = new BsonDocument()
                .append(key(Event.OPERATION), new BsonString("$operationType"))
                .append(key(Event.TIME), new BsonString("$clusterTime"))
                .append(key(Event.WALL_TIME), new BsonString("$wallTime"))
                .append(key(Event.COLLECTION), new BsonString("$ns.coll"))
                .append(key(Event.RENAMED_TO), new BsonString("$to.coll"))
                .append(key(Event.KEY), new BsonString("$documentKey"))
                .append(key(Event.DOCUMENT), ifSmall("$fullDocument"));
        return withUpdates ? parts.append(key(Event.UPDATE), ifSmall("$updateDescription")) : parts;
    }

    private static BsonDocument ifSmall(String part) {
        BsonDocument size = new BsonDocument("$bsonSize", new BsonString(part));
        BsonDocument large = new BsonDocument("$gt", Commands.array(size, new BsonInt32(MAX_PART_BYTES)));
        return new BsonDocument("$cond", Commands.array(large, new BsonString("$$REMOVE"), new BsonString(part)));
    }

    private static String key(char letter) {
        return String.valueOf(letter);
    }
}
