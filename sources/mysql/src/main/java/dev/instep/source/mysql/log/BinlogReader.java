package dev.instep.source.mysql.log;

import dev.instep.source.mysql.position.BinlogPosition;
import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.position.LogFile;
import dev.instep.source.mysql.server.Server;
import dev.instep.source.mysql.value.Encodings;
import dev.instep.spi.Problem;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Follows the log from a position: keeps track of the place in it, and leaves the events' meaning to others. */
public final class BinlogReader implements LogReader {
    private static final int HEARTBEATS_BETWEEN_CHECKS = 3;

    private final Server server;
    private final Binlog binlog;
    private final Visibility visibility;
    private final Encodings encodings;
    private final BinlogPosition from;
    private final List<Subscription> subscriptions;
    private final Dump dump;
    private volatile boolean closed;

    public BinlogReader(
            Server server,
            Binlog binlog,
            Visibility visibility,
            Encodings encodings,
            BinlogPosition from,
            List<Subscription> subscriptions) {
        this.server = server;
        this.binlog = binlog;
        this.visibility = visibility;
        this.encodings = encodings;
        this.from = from;
        this.subscriptions = List.copyOf(subscriptions);
        long chosen = server.address().replicaId();
        // People number their replicas from 1, so the random ids keep to the top half.
        dump = new Dump(
                server, chosen != 0 ? chosen : ThreadLocalRandom.current().nextLong(1L << 31, 0xFFFF_FFFFL));
    }

    @Override
    public void read(LogSink sink) {
        try (dump) {
            if (!closed) {
                follow(sink);
            }
        } catch (UnavailableException e) {
            if (!closed) {
                throw e;
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        dump.close();
    }

    private void follow(LogSink sink) {
        List<Followed> tables = IntStream.range(0, subscriptions.size())
                .mapToObj(index -> new Followed(
                        index, subscriptions.get(index), server.address().database(), encodings))
                .toList();
        Place place = start();
        Transactions transactions = new Transactions(tables, server.facts(), place, visibility.xaCommits(), sink);
        String nextFile = "";
        boolean inFile = from.fileOn(server.facts().identity()) != null;
        int heartbeats = 0;
        Replication replication = null;
        while (!closed) {
            Event event = Resumption.next(dump);
            switch (event.type()) {
                case Event.ROTATE -> {
                    nextFile = event.text(event.body() + Long.BYTES, event.end);
                    inFile &= event.isOutOfPlace();
                }
                // Not passed, so that a reader which resumes meets it again.
                case Event.STOP -> inFile = false;
                case Event.FORMAT_DESCRIPTION -> {
                    if (inFile && !binlog.outlivesCrashes()) {
                        throw new LogLostException(
                                "The server crashed, and with its sync_binlog and innodb_flush_log_at_trx_commit its log may lack commits that its tables have.");
                    }
                    inFile = true;
                    place.enter(new LogFile(server.facts().identity(), nextFile, event.epochSecond()), event);
                    binlog.forgetFile();
                    transactions.startFile(event);
                }
                case Event.HEARTBEAT -> {
                    place.heartbeat(event);
                    transactions.idle();
                    if (++heartbeats % HEARTBEATS_BETWEEN_CHECKS == 0) {
                        requireStillThere(place);
                        replication = replication == null ? new Replication(server, binlog) : replication;
                        replication.problem().filter(Problem::unlogged).ifPresent(problem -> {
                            throw new LogLostException(problem.cause());
                        });
                    }
                }
                default -> {
                    if (!event.isOutOfPlace()) {
                        place.pass(event);
                        accept(transactions, event);
                    }
                }
            }
        }
    }

    private void accept(Transactions transactions, Event event) {
        try {
            transactions.accept(event);
        } catch (IOException e) {
            throw dump.broken(e);
        }
    }

    private Place start() {
        LogFile file = from.fileOn(server.facts().identity());
        if (file == null) {
            Gtids applied = Resumption.byGtids(dump, binlog, from);
            return Place.afterFailover(applied, binlog.freshEnd());
        }
        Resumption.byOffset(dump, binlog, file, from);
        if (from.gtids() != null || binlog.gtids() == null) {
            return Place.at(from);
        }
        // A set read now holds all before the position, and some after it: it is exact once the reader has passed
        // those.
        visibility.await(from);
        Gtids ahead = binlog.gtids();
        return Place.learningGtids(from, ahead, binlog.freshEnd());
    }

    /** A reset under a waiting reader leaves the server sending heartbeats from a file that it has deleted. */
    private void requireStillThere(Place place) {
        BinlogPosition here = place.position();
        if (here.file() != null && !binlog.end().covers(here)) {
            throw new LogLostException("The log now ends before " + here + ": it was reset.");
        }
    }
}
