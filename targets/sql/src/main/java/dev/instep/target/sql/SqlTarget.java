package dev.instep.target.sql;

import static java.util.Objects.requireNonNull;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.Problem;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Mailbox;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.Page;
import dev.instep.spi.target.RowLimit;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Walk;
import dev.instep.spi.target.Writes;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Product;
import dev.instep.target.sql.state.Bookkeeping;
import dev.instep.target.sql.state.Lease;
import dev.instep.target.sql.state.Records;
import dev.instep.target.sql.state.Snapshot;
import dev.instep.target.sql.state.StateTables;
import dev.instep.target.sql.table.Limits;
import dev.instep.target.sql.table.RowReads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins the parts into a {@link Target}. A commit runs on a thread of its own, so that the next one's bookkeeping
 * is read and its statements are written while the database works.
 */
final class SqlTarget implements Target {
    private final Database database;
    private final String pipeline;
    private final ViewTables tables;
    private final Bookkeeping bookkeeping;
    private final Records records;
    private final ExecutorService committer;
    private @Nullable Lease lease;
    private @Nullable Prepared staged;
    private CompletableFuture<List<Damage>> inFlight = CompletableFuture.completedFuture(List.of());

    private record Prepared(List<Lease.TableChange> tables, Bookkeeping.Change own) {}

    SqlTarget(Database database, String pipeline, Product origin, Supplier<Source> reader) {
        this.database = database;
        this.pipeline = pipeline;
        this.tables = new ViewTables(database, pipeline, origin, reader);
        this.bookkeeping = new Bookkeeping(database, pipeline);
        this.records = new Records(database, pipeline);
        this.committer = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task, pipeline + "-commit");
            thread.setDaemon(true);
            return thread;
        });
    }

    @Override
    public List<Problem> check() {
        List<Problem> problems = database.checkRights(StateTables.ALL);
        if (problems.isEmpty()) {
            StateTables.requireKnown(database);
        }
        return problems;
    }

    @Override
    public List<Problem> check(List<Outlet> outlets) {
        return tables.check(outlets);
    }

    @Override
    public Map<String, String> tablesWritten(List<Outlet> outlets) {
        return tables.locate(outlets);
    }

    @Override
    public RowLimit limit(Outlet outlet) {
        return new Limits(tables.layout(outlet), database);
    }

    @Override
    public void prepare(List<Outlet> outlets) {
        tables.prepare(outlets, requireNonNull(lease));
    }

    @Override
    public long clockMs() {
        return Long.parseLong(database.use(connection -> Sql.value(connection, "SELECT " + database.nowMs())));
    }

    @Override
    public StoredState state() {
        return Snapshot.read(database, pipeline).state();
    }

    @Override
    public Map<String, String> otherManifests() {
        return records.otherManifests();
    }

    @Override
    public StoredState claim(String writer) {
        lease = Lease.claim(database, pipeline, writer, bookkeeping);
        return lease.claimed();
    }

    @Override
    public void stage(List<Writes> next) {
        staged = statements(next);
    }

    private Prepared statements(List<Writes> all) {
        Map<Space, List<Entry>> own = new LinkedHashMap<>();
        Map<Space, List<Entry>> views = new LinkedHashMap<>();
        all.forEach(writes -> (writes.space().outlet() == null ? own : views)
                .computeIfAbsent(writes.space(), space -> new ArrayList<>())
                .addAll(writes.entries()));
        List<Lease.TableChange> changes = new ArrayList<>();
        views.forEach((space, entries) -> changes.add(tables.change(requireNonNull(space.outlet()), entries)));
        Bookkeeping.Change change = bookkeeping.change(own);
        changes.add(change.rows());
        return new Prepared(changes, change);
    }

    @Override
    public void send(Commit commit) {
        Lease held = requireNonNull(lease);
        Prepared next = staged == null ? statements(commit.writes()) : staged;
        staged = null;
        inFlight = CompletableFuture.supplyAsync(
                () -> held.commit(commit, next.tables(), next.own().mended()), committer);
        bookkeeping.sent(next.own());
    }

    @Override
    public List<Damage> confirm() {
        try {
            return awaitCommit();
        } finally {
            inFlight = CompletableFuture.completedFuture(List.of());
            bookkeeping.settled();
        }
    }

    private List<Damage> awaitCommit() {
        try {
            return inFlight.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public boolean readsInFlight() {
        return true;
    }

    @Override
    public void release() {
        if (lease != null) {
            lease.release();
        }
    }

    @Override
    public Supplier<List<byte @Nullable []>> values(Space space, List<Entry> places) {
        Outlet outlet = space.outlet();
        if (outlet != null) {
            awaitCommit();
        }
        List<byte @Nullable []> values =
                outlet == null ? bookkeeping.values(space, places) : tables.values(outlet, places);
        return () -> values;
    }

    @Override
    public Supplier<long[]> sizes(Space space, List<byte[]> keys) {
        if (space.shape() != Shape.SET) {
            awaitCommit();
        }
        long[] sizes = bookkeeping.sizes(space, keys);
        return () -> sizes;
    }

    @Override
    public Supplier<List<Entry>> first(Space space, byte[] key, int limit) {
        awaitCommit();
        List<Entry> entries = bookkeeping.first(space, key, limit);
        return () -> entries;
    }

    @Override
    public Walk walk(List<Space> spaces) {
        Deque<Walk> walks = new ArrayDeque<>();
        for (Space space : spaces) {
            Outlet outlet = space.outlet();
            walks.add(outlet == null ? bookkeeping.walk(space) : tables.walk(space, outlet));
        }
        return limit -> {
            Map<Space, List<Entry>> found = new HashMap<>();
            int room = limit;
            while (room > 0 && !walks.isEmpty()) {
                Page page = walks.getFirst().next(room);
                found.putAll(page.entries());
                if (!page.last()) {
                    break;
                }
                walks.remove();
                room -= page.entries().values().stream().mapToInt(List::size).sum();
            }
            return new Page(found, walks.isEmpty());
        };
    }

    @Override
    public byte[] fingerprint(Space space, Entry entry) {
        Outlet outlet = space.outlet();
        return outlet == null ? requireNonNull(entry.value()) : RowReads.fingerprint(tables.layout(outlet), entry);
    }

    @Override
    public Mailbox mailbox() {
        return records;
    }

    @Override
    public void erase() {
        requireNonNull(lease).erase();
    }

    @Override
    public void close() {
        committer.shutdown();
        tables.close();
        database.close();
    }
}
