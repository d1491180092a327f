package dev.instep.source.postgres.position;

import java.util.Locale;

/** A byte's number in the write-ahead log, which PostgreSQL writes as two hex halves: {@code 1/6B3748}. */
public final class Lsn {
    private Lsn() {}

    public static long parse(String text) {
        int slash = text.indexOf('/');
        return Long.parseLong(text, 0, slash, 16) << Integer.SIZE | Long.parseLong(text, slash + 1, text.length(), 16);
    }

    public static String text(long lsn) {
        return (Long.toHexString(lsn >>> Integer.SIZE) + "/" + Integer.toHexString((int) lsn)).toUpperCase(Locale.ROOT);
    }
}
