package dev.instep.source.postgres.position;

import dev.instep.spi.source.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A point in the log, and how far the catalog has been checked for what the log leaves out.
 *
 * <p>Rows are passed on at once, and the catalog is looked at a moment later. So a position covers an end only when
 * both have got there: nobody takes the target for current while some DDL before that end may be unreported.
 *
 * @param log the server's system identifier and timeline
 * @param finished the {@link Snapshot#finished()} of the last look at the catalog
 * @param marks the digest of each followed table at that look
 * @param unseen the commits up to here that queries may not see yet; null for a bare end, of which that is not known
 */
public record WalPosition(
        String log,
        long lsn,
        long finished,
        List<String> marks,
        @Nullable Xids unseen) implements Position {
    private static final int PARTS = 5;
    private static final String UNKNOWN = "?";

    public static WalPosition parse(String text) {
        String[] parts = text.split(";", -1);
        if (parts.length != PARTS) {
            throw new IllegalArgumentException("Not a position of PostgreSQL: " + text);
        }
        return new WalPosition(
                parts[1],
                Lsn.parse(parts[0]),
                Long.parseLong(parts[2]),
                parts[3].isEmpty() ? List.of() : List.of(parts[3].split(",", -1)),
                parts[4].equals(UNKNOWN) ? null : Xids.parse(parts[4]));
    }

    public WalPosition with(List<String> newMarks, Xids newUnseen) {
        return new WalPosition(log, lsn, finished, newMarks, newUnseen);
    }

    @Override
    public boolean covers(Position other) {
        return other instanceof WalPosition that
                && lsn >= that.lsn
                && finished >= that.finished
                && log.equals(that.log);
    }

    @Override
    public String text() {
        return String.join(
                ";",
                Lsn.text(lsn),
                log,
                Long.toString(finished),
                String.join(",", marks),
                unseen == null ? UNKNOWN : unseen.text());
    }

    @Override
    public String toString() {
        return text();
    }
}
