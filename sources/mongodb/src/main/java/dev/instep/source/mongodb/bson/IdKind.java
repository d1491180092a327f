package dev.instep.source.mongodb.bson;

import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Table;
import java.util.Locale;
import java.util.stream.Stream;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * What a collection's ids have in common. Within one simple kind, an id's text tells which id it is, so {@code _id} is
 * the key. Across kinds it does not (8 and '8'), and the key is a hidden column in {@link TypedId}'s form.
 *
 * <p>Each simple kind is one unbroken range of the index, so the index's two ends tell the kind of all.
 */
public enum IdKind {
    OBJECT_ID(ColumnType.TEXT),
    STRING(ColumnType.TEXT),
    /** Integers and fractions interleave in the index, so its ends cannot tell that all are whole. */
    NUMBER(ColumnType.FLOAT),
    UUID(ColumnType.UUID),
    DATE(ColumnType.INSTANT),
    MIXED(ColumnType.ANY);

    private final ColumnType type;

    IdKind(ColumnType type) {
        this.type = type;
    }

    public static IdKind of(Table table) {
        return valueOf(table.columns().get(Rows.ID).sourceType().toUpperCase(Locale.ROOT));
    }

    public static IdKind of(byte[] bytes, int element) {
        return switch (bytes[element]) {
            case Bson.OBJECT_ID -> OBJECT_ID;
            case Bson.STRING, Bson.SYMBOL -> STRING;
            case Bson.INT32, Bson.INT64, Bson.DOUBLE, Bson.DECIMAL -> NUMBER;
            case Bson.DATE -> DATE;
            case Bson.BINARY -> Bson.isUuid(bytes, Bson.value(bytes, element)) ? UUID : MIXED;
            default -> MIXED;
        };
    }

    /** The kind of a type as a validator names it. Binary ids are most often UUIDs. */
    public static IdKind named(String bsonType) {
        return switch (bsonType) {
            case "objectId" -> OBJECT_ID;
            case "string" -> STRING;
            case "int", "long", "double", "decimal", "number" -> NUMBER;
            case "binData" -> UUID;
            case "date" -> DATE;
            default -> MIXED;
        };
    }

    public Column column() {
        return new Column(Rows.ID_FIELD, type, this == MIXED, name().toLowerCase(Locale.ROOT));
    }

    /** The ids that a key cell with this text can stand for. */
    public Stream<BsonValue> ids(String text) {
        return switch (this) {
            case OBJECT_ID -> Readings.objectId(text);
            case STRING -> Stream.of(new BsonString(text));
            case NUMBER -> Readings.numbers(text);
            case UUID -> Readings.uuid(text);
            case DATE -> Readings.date(text);
            case MIXED -> TypedId.parse(text);
        };
    }
}
