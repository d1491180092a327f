package dev.instep.source.mongodb.bson;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BSONException;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.json.JsonParseException;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;

/** The BSON values that a cell may have been rendered from. A cell does not keep its type, so there can be several. */
public final class Readings {
    private static final Pattern NUMBER = Pattern.compile("-?(\\d+(\\.\\d+)?(e[+-]\\d+)?|Infinity)|NaN");
    private static final Pattern SMALL_INTEGER = Pattern.compile("-?\\d{1,15}");
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern HEX = Pattern.compile("[0-9a-f]*");
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+={0,2}");
    private static final byte OLD_UUID_SUBTYPE = 3;

    private Readings() {}

    public static Stream<BsonValue> of(Row row, int column) {
        Cell kind = row.kind(column);
        if (kind == Cell.BINARY) {
            return binary(Arrays.copyOfRange(row.bytes(), row.start(column), row.end(column)));
        }
        if (kind == Cell.NULL || kind == Cell.ABSENT || kind == Cell.OVERSIZE) {
            return Stream.of();
        }
        String text = row.text(column);
        return Stream.of(
                        Stream.<BsonValue>of(new BsonString(text)),
                        objectId(text),
                        numbers(text),
                        uuid(text),
                        date(text),
                        when(
                                text.equals("true") || text.equals("false"),
                                () -> BsonBoolean.valueOf(text.length() == 4)),
                        text.length() % 2 == 0 && HEX.matcher(text).matches()
                                ? binary(HexFormat.of().parseHex(text))
                                : Stream.<BsonValue>of(),
                        kind == Cell.TEXT && !ObjectId.isValid(text) ? base64(text) : Stream.<BsonValue>of(),
                        nested(text))
                .flatMap(Function.identity());
    }

    static Stream<BsonValue> objectId(String text) {
        return when(ObjectId.isValid(text), () -> new BsonObjectId(new ObjectId(text)));
    }

    /** The server compares numbers by value, and the double 0.1 is not the decimal 0.1. */
    static Stream<BsonValue> numbers(String text) {
        if (SMALL_INTEGER.matcher(text).matches()) {
            return Stream.of(new BsonInt64(Long.parseLong(text)));
        }
        boolean number = NUMBER.matcher(text).matches();
        return Stream.concat(
                when(number, () -> new BsonDouble(Double.parseDouble(text))),
                when(number, () -> new BsonDecimal128(Decimal128.parse(text))));
    }

    static Stream<BsonValue> uuid(String text) {
        return when(UUID_TEXT.matcher(text).matches(), () -> new BsonBinary(UUID.fromString(text)));
    }

    static Stream<BsonValue> date(String text) {
        return when(
                text.endsWith("Z"), () -> new BsonDateTime(Instant.parse(text).toEpochMilli()));
    }

    /** Binary data inside an array is rendered so. */
    private static Stream<BsonValue> base64(String text) {
        return when(
                        text.length() % 4 == 0 && BASE64.matcher(text).matches(),
                        () -> new BsonBinary(Base64.getDecoder().decode(text)))
                .flatMap(value -> binary(value.asBinary().getData()));
    }

    private static Stream<BsonValue> binary(byte[] bytes) {
        return Stream.of(new BsonBinary(bytes), new BsonBinary(OLD_UUID_SUBTYPE, bytes));
    }

    /** A name that starts with a dollar could be taken for an operator. */
    private static Stream<BsonValue> nested(String text) {
        return when((text.startsWith("{") || text.startsWith("[")) && !text.contains("$"), () -> json(text))
                .filter(value -> value.isDocument() || value.isArray());
    }

    static BsonValue json(String text) {
        return BsonDocument.parse("{\"v\":" + text + "}").values().iterator().next();
    }

    /** The value, if the text looks like one and proves to be one. */
    static Stream<BsonValue> when(boolean plausible, Supplier<BsonValue> value) {
        try {
            return plausible ? Stream.of(value.get()) : Stream.of();
        } catch (IllegalArgumentException
                | ArithmeticException
                | DateTimeException
                | JsonParseException
                | BSONException notOne) {
            return Stream.of();
        }
    }
}
