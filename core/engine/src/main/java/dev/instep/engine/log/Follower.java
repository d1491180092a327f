package dev.instep.engine.log;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.agenda.Agenda;
import dev.instep.engine.batch.Batch;
import dev.instep.engine.batch.Trust;
import dev.instep.engine.batch.ViewWrites;
import dev.instep.engine.join.Tables;
import dev.instep.engine.key.RowId;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Journal;
import dev.instep.engine.support.Edges;
import dev.instep.engine.support.Json;
import dev.instep.engine.support.SourceFailure;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.FollowedTable;
import dev.instep.engine.view.RowState;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the log, a segment to a commit, and so holds the position from which every reconcile looks. */
public final class Follower implements Vantage, Journal.Part, AutoCloseable {
    private final Source source;
    private final Tables rows;
    private final Journal journal;
    private final Agenda agenda;
    private final Trust trust;
    private final Tuning tuning;
    private final Edges edges;
    private final Layouts layouts;
    private final AheadRows ahead;
    private final Reflection reflection;
    private final List<Window> windows = new ArrayList<>();
    private final Applier applier;
    private final Gaps gaps;
    private final LogQueue queue;
    private final LogReader reader;
    private final TransactionSink sink;
    private final Lag lag;
    private final Position endAtStart;
    private Position applied;
    private Checkpoint.Beyond beyond;
    private Checkpoint.@Nullable Beyond savedBeyond;
    private boolean unsaved;
    private boolean outdated;
    private long changes;

    public Follower(
            Blueprint blueprint,
            Source source,
            Start start,
            Journal journal,
            Agenda agenda,
            Trust trust,
            Tuning tuning,
            Edges edges) {
        this.source = source;
        this.rows = new Tables(blueprint, source);
        this.journal = journal;
        this.agenda = agenda;
        this.trust = trust;
        this.tuning = tuning;
        this.edges = edges;
        this.layouts = start.layouts();
        this.applied = start.position();
        this.beyond = start.beyond();
        this.lag = new Lag(edges);
        this.endAtStart = start.end();
        this.ahead = new AheadRows(tuning.aheadRows());
        List<FollowedTable> tables = blueprint.tables();
        for (FollowedTable table :
                Stream.concat(tables.stream(), blueprint.joined().stream()).toList()) {
            Position until = start.ahead().get(table.name());
            if (until != null) {
                ahead.markAll(table, until);
            }
        }
        layouts.pass(applied);
        this.reflection = new Reflection(blueprint, start);
        this.applier = new Applier(blueprint, source, agenda, ahead, reflection, layouts, windows, tuning);
        this.gaps = new Gaps(agenda, journal, this::catchUp);
        this.queue = new LogQueue(tuning, edges);
        this.sink = new TransactionSink(tables, queue, tuning, beyond, start.end());
        this.reader = SourceFailure.guard(() -> source.follow(
                start.position(),
                tables.stream().map(start.layouts()::subscription).toList()));
    }

    public void start() {
        edges.follow(reader, sink, queue::fail);
    }

    /** Applies the next segment, if one is waiting. */
    public boolean step() {
        if (gaps.step()) {
            return true;
        }
        Segment segment = queue.poll();
        if (segment == null) {
            return false;
        }
        Position end = segment.position;
        if (end != null) {
            ahead.reach(end);
        }
        Batch batch = batch(false);
        for (int i = 0; i < segment.changes.size(); i++) {
            applier.apply(segment.changes.get(i), batch);
        }
        for (Segment.Doubt doubt : segment.doubts) {
            agenda.tableChanged(
                    doubt.table(), doubt.why() + " (" + doubt.table().name() + ")");
            if (doubt.layout()) {
                layouts.doubt(doubt.table());
                outdated = true;
            }
        }
        List<ViewWrites> writes = applier.plan(batch, end, journal::readable);
        unsaved |= !beyond.equals(segment.beyond);
        beyond = segment.beyond;
        if (end != null) {
            unsaved |= !applied.covers(end);
            applied = end;
            ahead.pass(end);
            reflection.pass(end);
            layouts.pass(end);
        }
        changes += segment.changes.size();
        lag.applied(segment.committedAtMs, end == null);
        if (!segment.changes.isEmpty() || !segment.doubts.isEmpty()) {
            commit(writes);
        }
        return true;
    }

    public Position applied() {
        return applied;
    }

    /** Whether every view shows the commits up to the position. */
    public boolean hasApplied(Position position) {
        return isBetweenTransactions() && reflection.covers(position);
    }

    /** Gives a test of whether the log is applied as far as it reaches now. */
    public BooleanSupplier catchUp() {
        CompletableFuture<Position> end = edges.inBackground(source::end);
        return () -> end.isDone() && hasApplied(SourceFailure.guard(end::join));
    }

    private boolean isBetweenTransactions() {
        return beyond.rows() == 0;
    }

    /** Whether the position has moved, past what is not followed, since the last commit. */
    public boolean hasUnsavedProgress() {
        return unsaved;
    }

    /** Whether a table's layout may have changed, so that the session must start anew. */
    public boolean isOutdated() {
        return outdated;
    }

    public long changes() {
        return changes;
    }

    public Lag lag() {
        return lag;
    }

    /** Whether the log leaves time for work that can wait. */
    public boolean isAtEase() {
        // A reader that is catching up may well be slower than the engine, which leaves the queue empty.
        return queue.isEmpty() && applied.covers(endAtStart);
    }

    @Override
    public boolean canOpen(FollowedTable table) {
        return isBetweenTransactions() && layouts.isKnown(table);
    }

    @Override
    public Window open(FollowedTable table, Function<Tables, Chunk> read) {
        Position opened = applied;
        return openWindow(table, () -> readNow(opened, read));
    }

    /** Rows as of the position would undo those that were read ahead of it. */
    @Override
    public Window openForLoad(FollowedTable table, @Nullable String cursor, int limit) {
        if (ahead.hasAnyOf(table)) {
            return Vantage.super.openForLoad(table, cursor, limit);
        }
        Position opened = applied;
        Selection selection = table.selection();
        return openWindow(
                table,
                () -> rows.scanAsOf(opened, selection, cursor, limit)
                        .map(chunk -> new Window.Read(chunk, opened))
                        .orElseGet(() -> readNow(opened, same -> same.scan(selection, cursor, limit))));
    }

    private Window.Read readNow(Position opened, Function<Tables, Chunk> read) {
        source.awaitVisible(opened);
        Chunk chunk = read.apply(rows);
        return new Window.Read(chunk, source.end());
    }

    private Window openWindow(FollowedTable table, Supplier<Window.Read> read) {
        Window window = new Window(table, edges.inBackground(read), tuning.windowBytes());
        windows.add(window);
        return window;
    }

    @Override
    public boolean reach(Window window) {
        Window.Read read = window.read();
        if (read == null || !isBetweenTransactions()) {
            return false;
        }
        Position end = requireNonNull(read.end());
        if (!(window.table().join() == null ? applied.covers(end) : reflection.covers(end))) {
            return false;
        }
        Set<RowId> asked = new HashSet<>();
        while (true) {
            List<RowState> orphans = window.orphans().stream()
                    .filter(state -> asked.add(state.id()))
                    .toList();
            if (orphans.isEmpty()) {
                return true;
            }
            orphans.forEach(applier::reread);
            commit(plan(batch(false)));
        }
    }

    @Override
    public void close(Window window) {
        windows.remove(window);
    }

    @Override
    public Target target() {
        return journal.target();
    }

    @Override
    public Batch batch(boolean doubted) {
        return new Batch(trust, doubted);
    }

    @Override
    public List<ViewWrites> plan(Batch batch) {
        return applier.plan(batch, isBetweenTransactions() ? applied : null, journal::readable);
    }

    @Override
    public void commit(List<ViewWrites> writes) {
        journal.commit(writes.stream().map(ViewWrites::writes).toList());
    }

    @Override
    public void keepLease() {
        if (edges.nowMs() - journal.committedAtMs() >= tuning.heartbeatMs()) {
            journal.commit(List.of());
        }
    }

    @Override
    public Runnable save(Map<String, String> fields) {
        Position saved = applied;
        unsaved = false;
        fields.put(Checkpoint.POSITION, saved.text());
        if (!beyond.equals(savedBeyond)) {
            savedBeyond = beyond;
            fields.put(Checkpoint.BEYOND, Json.write(beyond));
        }
        reflection.save(fields, saved);
        layouts.save(fields);
        ahead.save(fields);
        return () -> {
            source.confirm(saved);
            edges.stored(source, saved);
        };
    }

    @Override
    public void close() {
        queue.close();
        reader.close();
    }
}
