package dev.instep.source.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.source.mysql.value.Bytes;
import dev.instep.spi.source.LogLostException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** The event being read: a window on a buffer, valid until the next one. */
final class Event {
    static final int HEADER_BYTES = 19;

    static final int QUERY = 2;
    static final int STOP = 3;
    static final int ROTATE = 4;
    static final int INTVAR = 5;
    static final int APPEND_BLOCK = 9;
    static final int DELETE_FILE = 11;
    static final int RAND = 13;
    static final int USER_VAR = 14;
    static final int FORMAT_DESCRIPTION = 15;
    static final int XID = 16;
    static final int BEGIN_LOAD_QUERY = 17;
    static final int EXECUTE_LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int WRITE_ROWS_V1 = 23;
    static final int UPDATE_ROWS_V1 = 24;
    static final int DELETE_ROWS_V1 = 25;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int IGNORABLE = 28;
    static final int ROWS_QUERY = 29;
    static final int WRITE_ROWS = 30;
    static final int UPDATE_ROWS = 31;
    static final int DELETE_ROWS = 32;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int PREVIOUS_GTIDS = 35;
    static final int TRANSACTION_CONTEXT = 36;
    static final int VIEW_CHANGE = 37;
    static final int XA_PREPARE = 38;
    static final int PARTIAL_UPDATE_ROWS = 39;
    static final int TRANSACTION_PAYLOAD = 40;
    static final int TAGGED_GTID = 42;
    static final int MARIADB_ANNOTATE_ROWS = 160;
    static final int MARIADB_CHECKPOINT = 161;
    static final int MARIADB_GTID = 162;
    static final int MARIADB_GTID_LIST = 163;
    static final int MARIADB_START_ENCRYPTION = 164;
    static final int MARIADB_QUERY_COMPRESSED = 165;
    static final int MARIADB_WRITE_ROWS_COMPRESSED = 166;
    static final int MARIADB_UPDATE_ROWS_COMPRESSED = 167;
    static final int MARIADB_DELETE_ROWS_COMPRESSED = 168;

    private static final int ARTIFICIAL_FLAG = 0x20;
    private static final int IGNORABLE_FLAG = 0x80;

    byte[] bytes = new byte[0];
    int start;

    /** Before the checksum, if there is one. */
    int end;

    /** What is still to arrive of a compressed transaction that is too long for the buffer. */
    @Nullable
    InputStream rest;

    void point(byte[] buffer, int from, int to) {
        bytes = buffer;
        start = from;
        end = to;
        rest = null;
    }

    int body() {
        return start + HEADER_BYTES;
    }

    long epochSecond() {
        return Bytes.little(bytes, start, 4);
    }

    int type() {
        return bytes[start + 4] & 0xFF;
    }

    long serverId() {
        return Bytes.little(bytes, start + 5, 4);
    }

    int length() {
        return (int) Bytes.little(bytes, start + 9, 4);
    }

    /** The offset after the event, given one at most 4 GiB before it: the header has only the low 32 bits. */
    long endOffset(long earlier) {
        long low = Bytes.little(bytes, start + 13, 4);
        return low == 0 ? earlier + length() : earlier + ((low - earlier) & 0xFFFF_FFFFL);
    }

    /** Whether the server sends it out of its place, or made it up for this reader. */
    boolean isOutOfPlace() {
        return (bytes[start + 17] & ARTIFICIAL_FLAG) != 0
                || ((type() == FORMAT_DESCRIPTION || type() == MARIADB_START_ENCRYPTION)
                        && Bytes.little(bytes, start + 13, 4) == 0);
    }

    boolean isIgnorable() {
        return (bytes[start + 17] & IGNORABLE_FLAG) != 0;
    }

    /** Its time and its last bytes: for a commit, the transaction's number. */
    long mark() {
        return Bytes.little(bytes, end - Long.BYTES, Long.BYTES) ^ (epochSecond() << Integer.SIZE);
    }

    String text(int from, int to) {
        return new String(bytes, from, to - from, UTF_8);
    }

    /** Unpacks the part of a compressed MariaDB event that starts here. */
    byte[] inflate(int at) {
        int lengthBytes = bytes[at] & 7;
        byte[] plain = new byte[(int) Bytes.big(bytes, at + 1, lengthBytes)];
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(bytes, at + 1 + lengthBytes, end - at - 1 - lengthBytes);
            if (inflater.inflate(plain) != plain.length) {
                throw new DataFormatException("too short");
            }
            return plain;
        } catch (DataFormatException e) {
            throw new LogLostException("A compressed event of the log is damaged: " + e.getMessage() + ".");
        } finally {
            inflater.end();
        }
    }
}
