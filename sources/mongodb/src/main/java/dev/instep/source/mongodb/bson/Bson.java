package dev.instep.source.mongodb.bson;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;

/**
 * Walks BSON where it lies. A document is known by the offset of its length, and an element by that of its type byte.
 * The driver's reader would make a string of every name.
 */
public final class Bson {
    /** In place of an element that is not there. */
    public static final int NONE = -1;

    public static final byte END = 0;
    public static final byte DOUBLE = 1;
    public static final byte STRING = 2;
    public static final byte DOCUMENT = 3;
    public static final byte ARRAY = 4;
    public static final byte BINARY = 5;
    public static final byte UNDEFINED = 6;
    public static final byte OBJECT_ID = 7;
    public static final byte BOOLEAN = 8;
    public static final byte DATE = 9;
    public static final byte NULL = 10;
    public static final byte REGEX = 11;
    public static final byte POINTER = 12;
    public static final byte CODE = 13;
    public static final byte SYMBOL = 14;
    public static final byte CODE_WITH_SCOPE = 15;
    public static final byte INT32 = 16;
    public static final byte TIMESTAMP = 17;
    public static final byte INT64 = 18;
    public static final byte DECIMAL = 19;
    public static final byte MIN_KEY = -1;
    public static final byte MAX_KEY = 127;

    static final int OBJECT_ID_BYTES = 12;
    private static final int UUID_SUBTYPE = 4;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bson() {}

    public static int int32(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    public static long int64(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    public static byte[] name(String name) {
        return name.getBytes(UTF_8);
    }

    /** A document's first element, whose type is {@link #END} if it has none. */
    public static int first(int document) {
        return document + Integer.BYTES;
    }

    /** Where an element's value starts. */
    public static int value(byte[] bytes, int element) {
        return terminator(bytes, element + 1) + 1;
    }

    public static int next(byte[] bytes, int element) {
        return skip(bytes, bytes[element], value(bytes, element));
    }

    /** Where a value of this type ends. */
    public static int skip(byte[] bytes, byte type, int value) {
        return switch (type) {
            case DOUBLE, DATE, TIMESTAMP, INT64 -> value + 8;
            case STRING, CODE, SYMBOL -> value + 4 + int32(bytes, value);
            case DOCUMENT, ARRAY, CODE_WITH_SCOPE -> value + int32(bytes, value);
            case BINARY -> value + 5 + int32(bytes, value);
            case UNDEFINED, NULL, MIN_KEY, MAX_KEY -> value;
            case OBJECT_ID -> value + OBJECT_ID_BYTES;
            case BOOLEAN -> value + 1;
            case REGEX -> terminator(bytes, terminator(bytes, value) + 1) + 1;
            case POINTER -> value + 4 + int32(bytes, value) + OBJECT_ID_BYTES;
            case INT32 -> value + 4;
            case DECIMAL -> value + 16;
            default -> throw unknown(type);
        };
    }

    /** A document's first element of that name, or {@link #NONE}. */
    public static int find(byte[] bytes, int document, byte[] name) {
        int element = first(document);
        while (bytes[element] != END) {
            int value = value(bytes, element);
            if (Arrays.equals(bytes, element + 1, value - 1, name, 0, name.length)) {
                return element;
            }
            element = skip(bytes, bytes[element], value);
        }
        return NONE;
    }

    /** Whether a string value is this text. */
    public static boolean isString(byte[] bytes, int value, byte[] text) {
        return Arrays.equals(bytes, value + 4, value + 3 + int32(bytes, value), text, 0, text.length);
    }

    public static String string(byte[] bytes, int value) {
        return new String(bytes, value + 4, int32(bytes, value) - 1, UTF_8);
    }

    /** A document of just this element. */
    public static byte[] alone(byte[] bytes, int element) {
        int length = next(bytes, element) - element;
        byte[] document = new byte[length + 5];
        INT.set(document, 0, document.length);
        System.arraycopy(bytes, element, document, 4, length);
        return document;
    }

    /** An element's value as the driver's object. */
    public static BsonValue decode(byte[] bytes, int element) {
        return new RawBsonDocument(alone(bytes, element)).values().iterator().next();
    }

    static boolean isUuid(byte[] bytes, int binary) {
        return int32(bytes, binary) == 16 && bytes[binary + 4] == UUID_SUBTYPE;
    }

    static int terminator(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] != 0) {
            at++;
        }
        return at;
    }

    static IllegalStateException unknown(byte type) {
        return new IllegalStateException("A document holds the unknown BSON type " + type);
    }
}
