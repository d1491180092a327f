package dev.instep.source.postgres.log;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.position.Lsn;
import dev.instep.source.postgres.position.Wal;
import dev.instep.source.postgres.position.WalPosition;
import dev.instep.source.postgres.position.Xids;
import dev.instep.source.postgres.schema.Catalog;
import dev.instep.source.postgres.schema.Layout;
import dev.instep.source.postgres.schema.Marks;
import dev.instep.source.postgres.schema.TableName;
import dev.instep.source.postgres.server.Failures;
import dev.instep.source.postgres.server.Server;
import dev.instep.source.postgres.setup.Publication;
import dev.instep.source.postgres.setup.Slot;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of the slot: the stream on the caller's thread, with a {@link Pulse} and a {@link CatalogWatch}. */
public final class WalReader implements LogReader {
    private static final long RETRY_MS = 50;

    private final Server server;
    private final Catalog catalog;
    private final Wal wal;
    private final Publication publication;
    private final Slot slot;
    private final WalPosition from;
    private final List<Subscription> subscriptions;

    /** The TCP socket, then the TLS socket if there is one. */
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    private final List<Thread> helpers = new ArrayList<>();
    private final AtomicReference<@Nullable Exception> helperFailure = new AtomicReference<>();
    private volatile boolean closed;
    private volatile @Nullable CatalogWatch watch;
    private volatile @Nullable Transactions transactions;

    private interface Helper {
        void run() throws IOException, InterruptedException;
    }

    public WalReader(
            Server server,
            Catalog catalog,
            Wal wal,
            Publication publication,
            Slot slot,
            WalPosition from,
            List<Subscription> subscriptions) {
        this.server = server;
        this.catalog = catalog;
        this.wal = wal;
        this.publication = publication;
        this.slot = slot;
        this.from = from;
        this.subscriptions = subscriptions;
    }

    /** Someone is about to wait for the reader to reach this end. */
    public void hurryTo(WalPosition end) {
        CatalogWatch watching = watch;
        if (watching != null) {
            watching.hurryTo(end);
        }
    }

    /** The transactions that it has passed on, in whole or in part, and that queries may not see yet. */
    public Xids unseen() {
        Transactions reading = transactions;
        return reading == null ? Objects.requireNonNullElse(from.unseen(), Xids.NONE) : reading.unseen();
    }

    @Override
    public void read(LogSink sink) {
        Connection connection = null;
        try {
            if (!closed) {
                throwIfLost();
                connection = server.connectForLog(sockets::add);
                Sql.execute(connection, "SET wal_sender_timeout = " + Slot.READER_TIMEOUT_MS);
                Wire wire = new Wire(sockets.get(sockets.size() - 1), slot::isSenderBusy);
                if (start(wire)) {
                    stream(wire, sink);
                }
            }
        } catch (IOException | SQLException e) {
            if (!closed) {
                throw failure(Objects.requireNonNullElse(helperFailure.get(), e));
            }
        } finally {
            helpers.forEach(Thread::interrupt);
            cutLink();
            ConnectionPool.discard(connection);
        }
    }

    @Override
    public void close() {
        closed = true;
        cutLink();
    }

    /** Takes the slot, once a former reader has lost it. False if closed meanwhile. */
    private boolean start(Wire wire) throws IOException, SQLException {
        long began = System.nanoTime();
        while (!closed) {
            try {
                wire.start("START_REPLICATION SLOT " + slot.name() + " LOGICAL " + Lsn.text(from.lsn())
                        + " (proto_version '1', publication_names '" + publication.name() + "')");
                return true;
            } catch (SQLException e) {
                if (!Failures.IN_USE.equals(e.getSQLState())) {
                    throw e;
                }
                if (System.nanoTime() - began > TimeUnit.MILLISECONDS.toNanos(Slot.FREE_WITHIN_MS)) {
                    throw slot.inUse();
                }
                // Each attempt leaves an error in the server's log.
                Wal.pause(Math.max(RETRY_MS, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) / 8));
            }
        }
        return false;
    }

    private void stream(Wire wire, LogSink sink) throws IOException, SQLException {
        Pulse pulse = new Pulse(wire, slot);
        help("pulse", pulse::run);
        // Only now that nobody else can move the slot is the answer final.
        throwIfLost();
        List<TableName> names = subscriptions.stream()
                .map(each -> catalog.name(each.table().name()))
                .toList();
        CatalogWatch watching =
                new CatalogWatch(wal, new Marks(server, publication.name(), names), publication, from.marks());
        Transactions reading = new Transactions(sink, watching, followed(), from);
        watch = watching;
        transactions = reading;
        help("catalog", () -> watching.run(pulse));
        while (!closed) {
            ByteBuffer message = wire.read();
            byte type = message.get();
            if (type == 'w') {
                message.position(message.position() + 2 * Long.BYTES); // Two places, which rows do not keep in order.
                reading.accept(message, message.getLong());
            } else if (type == 'k') {
                long sent = message.getLong();
                message.getLong(); // The server's clock.
                if (message.get() != 0) {
                    pulse.send(false);
                }
                reading.progress(sent);
            } else {
                throw Transactions.unknown("packet", type);
            }
            wire.gather(reading.isBacklog());
        }
    }

    private List<Followed> followed() {
        return IntStream.range(0, subscriptions.size())
                .mapToObj(i -> new Followed(
                        i,
                        subscriptions.get(i),
                        layoutIfSame(subscriptions.get(i).table())))
                .toList();
    }

    private @Nullable Layout layoutIfSame(Table table) {
        try {
            Layout layout = catalog.describe(table.name());
            return layout.table().equals(table) ? layout : null;
        } catch (RefusedException gone) {
            // The engine hears of the change, describes the table itself, and so gets to tell why.
            return null;
        }
    }

    private void throwIfLost() {
        slot.whyLost(from).ifPresent(why -> {
            throw new LogLostException(why);
        });
    }

    private RuntimeException failure(Exception cause) {
        if (cause instanceof RuntimeException known) {
            return known;
        }
        if (cause instanceof SQLException error) {
            // The slot is gone, or the publication did not exist when a change was written.
            return Failures.UNDEFINED_OBJECT.equals(error.getSQLState())
                    ? new LogLostException("the replication slot or the publication " + slot.name() + " was dropped")
                    : server.failure(error);
        }
        return new UnavailableException(
                "The log of " + server.address() + " "
                        + (cause instanceof SocketTimeoutException ? "is silent." : "broke off: " + cause.getMessage()),
                cause);
    }

    /** Runs a helper, whose failure ends the reading. */
    private void help(String name, Helper helper) {
        Runnable work = () -> {
            try {
                helper.run();
            } catch (InterruptedException | IOException ended) {
                // The reading is over, or is about to meet the same broken link.
            } catch (RuntimeException e) {
                helperFailure.compareAndSet(null, e);
                cutLink();
            }
        };
        Thread thread = new Thread(work, slot.name() + "-" + name);
        thread.setDaemon(true);
        helpers.add(thread);
        thread.start();
    }

    /** Closes the TCP socket: closing TLS could wait for the server. */
    private void cutLink() {
        try {
            if (!sockets.isEmpty()) {
                sockets.get(0).close();
            }
        } catch (IOException ignored) {
            // It was broken already.
        }
    }
}
