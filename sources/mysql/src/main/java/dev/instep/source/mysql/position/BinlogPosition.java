package dev.instep.source.mysql.position;

import dev.instep.spi.source.Position;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A point between two transactions.
 *
 * @param file null just after a failover, while only the GTIDs say what has been read
 * @param lastEventBytes the length of the event that ends at the offset; 0 if unknown
 * @param lastEventMark that event's fingerprint. Finding it there again proves that the log is the same.
 * @param gtids exactly the transactions before this point; null if they are not known, or not all have a GTID
 */
public record BinlogPosition(
        @Nullable LogFile file,
        long offset,
        int lastEventBytes,
        long lastEventMark,
        @Nullable Gtids gtids) implements Position {
    private static final Pattern TEXT =
            Pattern.compile("(?:(?<file>.+):(?<offset>\\d+) server=(?<server>\\S+) created=(?<created>\\d+)"
                    + "(?: last=(?<bytes>\\d+):(?<mark>\\p{XDigit}+))?)?(?: ?(?<kind>gtids|domains)=(?<gtids>\\S*))?");

    public static BinlogPosition at(LogFile file, long offset) {
        return new BinlogPosition(file, offset, 0, 0, null);
    }

    /** Text that is no position, such as another kind of source's, gives one that is lost. */
    public static BinlogPosition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return new BinlogPosition(null, 0, 0, 0, null);
        }
        Gtids gtids = parts.group("kind") == null
                ? null
                : Gtids.parse(parts.group("kind").equals("domains"), parts.group("gtids"));
        if (parts.group("file") == null) {
            return new BinlogPosition(null, 0, 0, 0, gtids);
        }
        boolean marked = parts.group("mark") != null;
        return new BinlogPosition(
                new LogFile(parts.group("server"), parts.group("file"), Long.parseLong(parts.group("created"))),
                Long.parseLong(parts.group("offset")),
                marked ? Integer.parseInt(parts.group("bytes")) : 0,
                marked ? Long.parseUnsignedLong(parts.group("mark"), 16) : 0,
                gtids);
    }

    /** The file, if it is in this server's log. */
    public @Nullable LogFile fileOn(String server) {
        return file != null && file.server().equals(server) ? file : null;
    }

    @Override
    public boolean covers(Position other) {
        if (!(other instanceof BinlogPosition that)) {
            return false;
        }
        if (file != null && that.file != null && file.server().equals(that.file.server())) {
            return file.equals(that.file) ? offset >= that.offset : file.follows(that.file);
        }
        return gtids != null && that.gtids != null && !gtids.isEmpty() && gtids.containsAll(that.gtids);
    }

    @Override
    public String text() {
        StringJoiner text = new StringJoiner(" ");
        if (file != null) {
            text.add(file.name() + ":" + offset + " server=" + file.server() + " created=" + file.createdAt());
            if (lastEventBytes > 0) {
                text.add("last=" + lastEventBytes + ":" + Long.toHexString(lastEventMark));
            }
        }
        if (gtids != null) {
            text.add((gtids.isMariaDb() ? "domains=" : "gtids=") + gtids);
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BinlogPosition that && text().equals(that.text());
    }

    @Override
    public int hashCode() {
        return text().hashCode();
    }

    @Override
    public String toString() {
        return text();
    }
}
