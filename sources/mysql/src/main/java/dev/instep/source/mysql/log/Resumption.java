package dev.instep.source.mysql.log;

import dev.instep.source.mysql.position.BinlogPosition;
import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.position.LogFile;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;

/**
 * Starts a dump just after a position, and only if the log provably leads on from there. On the position's own server
 * that means the same file, by its time of creation and by the event before the offset. On another it means GTIDs.
 */
final class Resumption {
    private static final long MAX_REQUESTED_OFFSET = 0xFFFF_FFFFL;

    private Resumption() {}

    /** Leaves the dump just before the event at the position's offset. */
    static void byOffset(Dump dump, Binlog binlog, LogFile file, BinlogPosition position) {
        long size = binlog.size(file.name());
        if (size < position.offset()) {
            throw new LogLostException(
                    size < 0
                            ? "The log file " + file.name() + " is gone: it was purged, or the log was reset."
                            : "The log file " + file.name() + " ends before offset " + position.offset()
                                    + ": the log was reset or cut short.");
        }
        long wanted = position.offset() - position.lastEventBytes();
        long offset = wanted > MAX_REQUESTED_OFFSET ? Dump.FIRST_OFFSET : wanted;
        dump.request(file.name(), offset);
        Event event = formatDescription(dump);
        if (event.epochSecond() != file.createdAt()) {
            throw reset(binlog, file);
        }
        offset = event.isOutOfPlace() ? offset : event.endOffset(offset);
        while (offset < position.offset()) {
            event = next(dump);
            if (event.type() == Event.HEARTBEAT) {
                throw reset(binlog, file);
            }
            offset = event.isOutOfPlace() ? offset : event.endOffset(offset);
        }
        if (offset != position.offset()
                || (position.lastEventBytes() > 0 && event.mark() != position.lastEventMark())) {
            throw reset(binlog, file);
        }
    }

    /** The server itself refuses if it has purged a transaction that is still needed. */
    static Gtids byGtids(Dump dump, Binlog binlog, BinlogPosition position) {
        Gtids applied = position.gtids();
        Gtids held = binlog.gtids();
        if (applied == null || applied.isEmpty() || held == null) {
            throw new LogLostException(
                    "The position is from another server's log, and there are no GTIDs to carry it over.");
        }
        if (!held.containsAll(applied)) {
            throw new LogLostException("The server lacks transactions that were applied: it has '" + held
                    + "', and the position is '" + applied + "'.");
        }
        dump.request(applied);
        return applied;
    }

    /** The event with which every file starts, and which the server sends first wherever a dump starts. */
    static Event formatDescription(Dump dump) {
        Event event = next(dump);
        while (event.type() != Event.FORMAT_DESCRIPTION) {
            event = next(dump);
        }
        return event;
    }

    static Event next(Dump dump) {
        Event event = dump.next();
        if (event == null) {
            throw new UnavailableException("The server stopped sending its log.");
        }
        return event;
    }

    private static LogLostException reset(Binlog binlog, LogFile file) {
        binlog.forgetFile();
        return new LogLostException(
                "The log file " + file.name() + " is not the one that was read: the log was reset.");
    }
}
