package dev.instep.source.mysql.log;

import dev.instep.source.mysql.position.BinlogPosition;
import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.position.LogFile;
import org.jspecify.annotations.Nullable;

/** Where a reader is in the log. It gives out only the parts of a position that are exact. */
final class Place {
    private @Nullable LogFile file;
    private long offset;
    private int lastEventBytes;
    private long lastEventMark;
    private @Nullable Gtids gtids;

    /** Until here the GTIDs may include transactions that are still to be read. */
    private @Nullable BinlogPosition gtidsExactFrom;

    /** Until here the server may hold transactions that were applied already, which an offset would repeat. */
    private @Nullable BinlogPosition offsetExactFrom;

    private Place() {}

    static Place at(BinlogPosition position) {
        Place place = new Place();
        place.file = position.file();
        place.offset = position.offset();
        place.lastEventBytes = position.lastEventBytes();
        place.lastEventMark = position.lastEventMark();
        place.gtids = position.gtids();
        return place;
    }

    static Place learningGtids(BinlogPosition position, @Nullable Gtids ahead, BinlogPosition exactFrom) {
        Place place = at(position);
        place.gtids = ahead;
        place.gtidsExactFrom = exactFrom;
        return place;
    }

    static Place afterFailover(Gtids applied, BinlogPosition end) {
        Place place = new Place();
        place.gtids = applied;
        place.offsetExactFrom = end;
        return place;
    }

    void enter(LogFile next, Event formatDescription) {
        file = next;
        offset = Dump.FIRST_OFFSET + formatDescription.length();
        lastEventBytes = 0;
    }

    void pass(Event event) {
        offset = event.endOffset(offset);
        lastEventBytes = event.rest == null && event.type() != Event.MARIADB_START_ENCRYPTION ? event.length() : 0;
        lastEventMark = event.mark();
    }

    /** Only a heartbeat tells how far the server has skipped over transactions that were applied. */
    void heartbeat(Event event) {
        if (offsetExactFrom != null && file != null && file.name().equals(event.text(event.body(), event.end))) {
            long told = event.endOffset(offset);
            if (told > offset && told - offset < Integer.MAX_VALUE) {
                offset = told;
                lastEventBytes = 0;
            }
        }
    }

    void add(String source, long number) {
        if (gtids != null) {
            gtids = gtids.plus(source, number);
        }
    }

    /** A transaction has no GTID, so no set can say that it was applied. */
    void addAnonymous() {
        gtids = null;
        offsetExactFrom = null;
    }

    /** Whether the transaction being read is one that the position covers. */
    boolean isWithin(BinlogPosition position) {
        return file != null && position.covers(BinlogPosition.at(file, offset));
    }

    BinlogPosition position() {
        if (gtidsExactFrom != null && hasReached(gtidsExactFrom)) {
            gtidsExactFrom = null;
        }
        if (offsetExactFrom != null && hasReached(offsetExactFrom)) {
            offsetExactFrom = null;
        }
        return offsetExactFrom != null
                ? new BinlogPosition(null, 0, 0, 0, gtids)
                : new BinlogPosition(
                        file, offset, lastEventBytes, lastEventMark, gtidsExactFrom == null ? gtids : null);
    }

    private boolean hasReached(BinlogPosition position) {
        return file != null && BinlogPosition.at(file, offset).covers(position);
    }
}
