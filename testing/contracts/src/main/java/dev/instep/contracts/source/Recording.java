package dev.instep.contracts.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.kit.Wait;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** Runs a reader on a thread of its own, and keeps what it reports for a test to take. */
public final class Recording implements LogSink, AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /** A call of the sink, other than a commit. */
    public sealed interface Report {}

    public record Change(int table, Row before, Row after) implements Report {}

    public record TableChanged(int table, String why) implements Report {}

    public record LayoutChanged(int table, String why) implements Report {}

    public record Transaction(List<Report> reports, Position position, long committedAtMs) {}

    private final LogReader reader;
    private final BlockingQueue<Transaction> committed = new LinkedBlockingQueue<>();
    private final CompletableFuture<Optional<Throwable>> outcome = new CompletableFuture<>();
    private final List<Report> open = Collections.synchronizedList(new ArrayList<>());
    private Position position;

    private Recording(LogReader reader) {
        this.reader = reader;
    }

    public static Recording start(Source source, Position from, Subscription... subscriptions) {
        Recording recording = new Recording(source.follow(from, List.of(subscriptions)));
        Thread thread = new Thread(recording::run, "recording");
        thread.setDaemon(true);
        thread.start();
        return recording;
    }

    /** Every column of a table. */
    public static Selection whole(Table table) {
        return new Selection(
                table, IntStream.range(0, table.columns().size()).boxed().toList());
    }

    /** Every column of new rows, and the key of old ones. */
    public static Subscription subscription(Table table) {
        return new Subscription(whole(table), table.key().stream().sorted().toList(), null);
    }

    /** Takes the transactions that report anything, up to the first commit that covers the position. */
    public List<Transaction> transactionsUntil(Position end) {
        List<Transaction> taken = new ArrayList<>();
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (position == null || !position.covers(end)) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to get from %s to %s", position, end)
                    .isPositive();
            Transaction next = next();
            if (!next.reports().isEmpty()) {
                taken.add(next);
            }
        }
        return taken;
    }

    /** As {@link #transactionsUntil}, without the bounds between transactions. */
    public List<Report> until(Position end) {
        return transactionsUntil(end).stream()
                .flatMap(each -> each.reports().stream())
                .toList();
    }

    /** Takes the next commit, even an empty one. */
    public Transaction next() {
        Wait.until(() -> "a commit", LIMIT, () -> !committed.isEmpty() || outcome.isDone());
        Transaction next = committed.poll();
        if (next == null) {
            throw new AssertionError("The reader ended.", outcome.join().orElse(null));
        }
        position = next.position();
        return next;
    }

    /** The position of the last commit taken. */
    public Position position() {
        return position;
    }

    /** The commits that have arrived and were not taken. */
    public List<Transaction> untaken() {
        return List.copyOf(committed);
    }

    /** Waits for the reader to end, and gives what it threw, or null. */
    public Throwable failure() {
        Wait.until(() -> "the reader's end", LIMIT, outcome::isDone);
        return outcome.join().orElse(null);
    }

    private void run() {
        try {
            reader.read(this);
            outcome.complete(Optional.empty());
        } catch (RuntimeException | Error e) {
            outcome.complete(Optional.of(e));
        }
    }

    @Override
    public void change(int table, Row before, Row after) {
        open.add(new Change(table, before, after));
    }

    @Override
    public void tableChanged(int table, String why) {
        open.add(new TableChanged(table, why));
    }

    @Override
    public void layoutChanged(int table, String why) {
        open.add(new LayoutChanged(table, why));
    }

    @Override
    public void commit(Position at, long committedAtMs) {
        committed.add(new Transaction(List.copyOf(open), at, committedAtMs));
        open.clear();
    }

    @Override
    public void close() {
        reader.close();
        failure();
    }
}
