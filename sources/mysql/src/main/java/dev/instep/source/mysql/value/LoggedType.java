package dev.instep.source.mysql.value;

/**
 * A column as a table map gives it. That is enough to step over its values, and too little to render them.
 *
 * @param code the type, with ENUM and SET told apart from STRING
 * @param size the most bytes of a string, the bytes of a label or of a blob's length, the bits of a BIT, the digits of
 *     a time's fraction, or a decimal's precision
 */
public record LoggedType(int code, int size, int scale) {
    static final int TINY = 1;
    static final int SHORT = 2;
    static final int LONG = 3;
    static final int FLOAT = 4;
    static final int DOUBLE = 5;
    public static final int LONGLONG = 8;
    static final int INT24 = 9;
    static final int DATE = 10;
    static final int YEAR = 13;
    static final int VARCHAR = 15;
    static final int BIT = 16;
    static final int TIMESTAMP = 17;
    static final int DATETIME = 18;
    static final int TIME = 19;
    static final int BLOB_COMPRESSED = 140;
    static final int VARCHAR_COMPRESSED = 141;
    static final int VECTOR = 242;
    public static final int JSON = 245;
    static final int DECIMAL = 246;
    static final int ENUM = 247;
    static final int SET = 248;
    static final int BLOB = 252;
    static final int STRING = 254;
    static final int GEOMETRY = 255;

    /** How many bytes of a table map's metadata belong to a column of this type. */
    public static int metadataBytes(int code) {
        return switch (code) {
            case FLOAT, DOUBLE, TIMESTAMP, DATETIME, TIME, BLOB, BLOB_COMPRESSED, VECTOR, JSON, GEOMETRY -> 1;
            case VARCHAR, VARCHAR_COMPRESSED, BIT, DECIMAL, STRING -> 2;
            default -> 0;
        };
    }

    public static LoggedType of(int code, int metadata) {
        int low = metadata & 0xFF;
        int high = metadata >> 8;
        return switch (code) {
            case BIT -> new LoggedType(code, high * 8 + low, 0);
            case DECIMAL -> new LoggedType(code, low, high);
            // The first byte is the real type, with two high bits of the length folded into it.
            case STRING -> new LoggedType(low | 0x30, high | ((low & 0x30) ^ 0x30) << 4, 0);
            default -> new LoggedType(code, metadata, 0);
        };
    }

    /** The bytes of each value; or, negated, the bytes of the length before each; or 0 for an unknown type. */
    public int width() {
        return switch (code) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE -> 3;
            case LONG, FLOAT -> 4;
            case LONGLONG, DOUBLE -> 8;
            case TIME -> 3 + (size + 1) / 2;
            case TIMESTAMP -> 4 + (size + 1) / 2;
            case DATETIME -> 5 + (size + 1) / 2;
            case BIT -> (size + 7) / 8;
            case DECIMAL -> DecimalValue.bytesFor(size - scale) + DecimalValue.bytesFor(scale);
            case ENUM, SET -> size;
            case VARCHAR, VARCHAR_COMPRESSED, STRING -> size > 255 ? -2 : -1;
            case BLOB, BLOB_COMPRESSED, VECTOR, JSON, GEOMETRY -> -size;
            default -> 0;
        };
    }
}
