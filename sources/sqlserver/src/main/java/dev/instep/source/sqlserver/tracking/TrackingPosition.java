package dev.instep.source.sqlserver.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.source.Position;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A version of one history of a database.
 *
 * <p>TRUNCATE and DDL need not move the version. So positions at one version are ordered by when they were read, and a
 * reader reaches the log's end only by a poll that starts after it was asked for. No row is chosen by that clock.
 *
 * @param history the database's and its recovery fork's ids; a restore starts another, which uses the same numbers again
 * @param readAtMicros the server's clock
 * @param marks by the name of each followed table; empty in a position that is only compared with
 */
public record TrackingPosition(String history, long version, long readAtMicros, Map<String, Mark> marks)
        implements Position {

    public static TrackingPosition parse(String text) {
        String[] parts = text.split(" ", -1);
        Map<String, Mark> marks = new TreeMap<>();
        for (int i = 3; i < parts.length; i++) {
            String[] entry = parts[i].split("=", -1);
            marks.put(URLDecoder.decode(entry[0], UTF_8), Mark.parse(entry[1]));
        }
        return new TrackingPosition(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]), marks);
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(version + " " + readAtMicros + " " + history);
        marks.forEach((table, mark) -> text.append(' ')
                .append(URLEncoder.encode(table, UTF_8))
                .append('=')
                .append(mark.text()));
        return text.toString();
    }

    @Override
    public boolean covers(Position other) {
        return other instanceof TrackingPosition that
                && history.equals(that.history)
                && (version > that.version || (version == that.version && readAtMicros >= that.readAtMicros));
    }

    /** A position that a poll in the same tick of the server's clock does not cover. */
    public TrackingPosition justAfter() {
        return new TrackingPosition(history, version, readAtMicros + 1, marks);
    }

    /** Why the database, which is at {@code now}, cannot lead on from here. A gap in one table is no such reason. */
    public Optional<String> whyLost(TrackingPosition now) {
        if (!history.equals(now.history)) {
            return Optional.of("the database was restored or replaced");
        }
        return now.version < version
                ? Optional.of("the database went back from version " + version + " to " + now.version)
                : Optional.empty();
    }

    TrackingPosition with(Map<String, Mark> tables) {
        return new TrackingPosition(history, version, readAtMicros, new TreeMap<>(tables));
    }
}
