package dev.instep.source.mysql.log;

import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.value.Bytes;
import java.util.UUID;

/** Reads the event that opens each transaction, in its four forms. Reused from one to the next. */
final class GtidEvent {
    private static final int MARIADB_STANDALONE = 1;
    private static final int MARIADB_PREPARED_XA = 64;
    private static final int COMMIT_TIME_AT = 42;
    private static final int COMMIT_TIME_BYTES = 7;

    /** As {@link Gtids} spells it. It is made anew only when it changes. */
    String source = "";

    long number;
    boolean anonymous;

    /** MySQL gives the commit's time here, to the microsecond. It is 0 on MariaDB. */
    long committedAtMs;

    /** MariaDB logs neither BEGIN nor XA START. */
    boolean begins;

    boolean beginsXa;

    private long sourceHigh = -1;
    private long sourceLow = -1;
    private int at;

    void read(Event event) {
        byte[] bytes = event.bytes;
        int body = event.body();
        anonymous = event.type() == Event.ANONYMOUS_GTID;
        if (event.type() == Event.MARIADB_GTID) {
            number = Bytes.little(bytes, body, 8);
            if (changes(Bytes.little(bytes, body + 8, 4), event.serverId())) {
                source = sourceHigh + "-" + sourceLow;
            }
            begins = (bytes[body + 12] & MARIADB_STANDALONE) == 0;
            beginsXa = (bytes[body + 12] & MARIADB_PREPARED_XA) != 0;
        } else if (event.type() == Event.TAGGED_GTID) {
            readTagged(event);
        } else {
            if (changes(Bytes.big(bytes, body + 1, 8), Bytes.big(bytes, body + 9, 8))) {
                source = new UUID(sourceHigh, sourceLow).toString();
            }
            number = Bytes.little(bytes, body + 17, 8);
            boolean timed = body + COMMIT_TIME_AT + COMMIT_TIME_BYTES <= event.end;
            // The top bit only says that the time on the first server follows.
            committedAtMs = timed
                    ? (Bytes.little(bytes, body + COMMIT_TIME_AT, COMMIT_TIME_BYTES) & ((1L << 55) - 1)) / 1000
                    : 0;
        }
    }

    private boolean changes(long high, long low) {
        boolean changed = high != sourceHigh || low != sourceLow;
        sourceHigh = high;
        sourceLow = low;
        return changed;
    }

    /** After three numbers of framing come the fields, each behind its id: flags, UUID, number, tag, two clocks, time. */
    private void readTagged(Event event) {
        byte[] bytes = event.bytes;
        at = event.body();
        skip(bytes, 3 + 2 + 1);
        byte[] uuid = new byte[16];
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) varying(bytes);
        }
        skip(bytes, 1);
        number = varying(bytes) >>> 1;
        skip(bytes, 1);
        int tagLength = (int) varying(bytes);
        source = new UUID(Bytes.big(uuid, 0, 8), Bytes.big(uuid, 8, 8))
                + (tagLength == 0 ? "" : ":" + event.text(at, at + tagLength));
        sourceHigh = -1;
        sourceLow = -1;
        at += tagLength;
        skip(bytes, 2 + 2 + 1);
        committedAtMs = varying(bytes) / 1000;
    }

    private void skip(byte[] bytes, int numbers) {
        for (int i = 0; i < numbers; i++) {
            varying(bytes);
        }
    }

    /** The ones at the low end of the first byte count the bytes that follow. */
    private long varying(byte[] bytes) {
        int length = Integer.numberOfTrailingZeros(~(bytes[at] & 0xFF)) + 1;
        long value = length > Long.BYTES
                ? Bytes.little(bytes, at + 1, Long.BYTES)
                : Bytes.little(bytes, at, length) >>> length;
        at += length;
        return value;
    }
}
