package dev.instep.source.mongodb.server;

import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Parts of commands. Names and values go in as BSON, never as text to be parsed. */
public final class Commands {
    public static final BsonInt32 ONE = new BsonInt32(1);

    private Commands() {}

    public static BsonArray array(BsonValue... values) {
        return new BsonArray(List.of(values));
    }

    public static BsonDocument on(String command, String collection) {
        return new BsonDocument(command, new BsonString(collection));
    }

    public static BsonDocument in(List<? extends BsonValue> values) {
        return new BsonDocument("$in", new BsonArray(values));
    }
}
