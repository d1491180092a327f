package dev.instep.source.mongodb.bson;

import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonValue;

/**
 * An id of any type as text that no other id has: relaxed Extended JSON, such as {@code 8}, {@code "8"} and {@code
 * {"$oid": "…"}}. A whole double is written as an integer, since the server takes the two for one id.
 */
final class TypedId {
    private static final String OPENING = "{\"v\": ";

    private TypedId() {}

    static String text(BsonValue id) {
        String json = new BsonDocument("v", canonical(id)).toJson();
        return json.substring(OPENING.length(), json.length() - 1);
    }

    /** The id with this text, if there is one. */
    static Stream<BsonValue> parse(String text) {
        return Readings.when(true, () -> Readings.json(text)).filter(id -> text(id).equals(text) && canBeId(id));
    }

    /** No id is a pattern or starts with an operator, and a query would not take those as values. */
    private static boolean canBeId(BsonValue id) {
        if (id.isDocument() && !id.asDocument().isEmpty()) {
            String first = id.asDocument().getFirstKey();
            return !first.startsWith("$") || first.equals("$ref");
        }
        return !id.isRegularExpression();
    }

    private static BsonValue canonical(BsonValue value) {
        if (value.isDouble()) {
            double number = value.asDouble().getValue();
            return number == Math.rint(number) && Math.abs(number) < 0x1p63 ? new BsonInt64((long) number) : value;
        }
        if (value.isArray()) {
            return new BsonArray(
                    value.asArray().stream().map(TypedId::canonical).toList());
        }
        if (value.isDocument()) {
            BsonDocument copy = new BsonDocument();
            value.asDocument().forEach((name, each) -> copy.put(name, canonical(each)));
            return copy;
        }
        return value;
    }
}
