package dev.instep.acceptance.harness;

import dev.instep.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Threads that commit random transactions until closed. They print their seed; {@code -Dinstep.seed=N} repeats it. A
 * writer that loses its connection makes a new one, so they carry on through a restart or a failover.
 */
public final class Writers implements AutoCloseable {
    private static final List<String> SHOPS = List.of("north", "east", "south", "west", "a:b", "50%", "été");
    private static final List<String> NOTES = List.of("", "plain", "say \"hi\"", "back\\slash", "two\nlines", "仓库");
    private static final int THREADS = 2;
    private static final long PAUSE_NANOS = 5_000_000;

    private final List<Thread> threads = new ArrayList<>();
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean stopping;
    private volatile RuntimeException lastFailure;

    private Writers(Database database, Function<Random, List<Edit>> transactions) {
        Random seeds = seeded("writers");
        for (int i = 0; i < THREADS; i++) {
            Random random = new Random(seeds.nextLong());
            Thread thread = new Thread(() -> write(database, random, transactions), "writer-" + i);
            thread.setDaemon(true);
            threads.add(thread);
        }
    }

    /** Inserts, overwrites, moves and deletes rows with ids from 1 to {@code ids}, up to five in a transaction. */
    public static Writers random(Database database, int ids) {
        return start(database, random -> transaction(random, ids));
    }

    /** One of the transactions of {@link #random}. */
    public static List<Edit> transaction(Random random, int ids) {
        return random.ints(1 + random.nextInt(5), 1, ids + 1)
                .mapToObj(id -> edit(random, id, ids))
                .toList();
    }

    public static Writers start(Database database, Function<Random, List<Edit>> transactions) {
        Writers writers = new Writers(database, transactions);
        writers.threads.forEach(Thread::start);
        return writers;
    }

    /** Rows with ids from 1 to {@code count}, the same each time. */
    public static List<Edit.Put> items(int count) {
        Random random = new Random(count);
        return LongStream.rangeClosed(1, count).mapToObj(id -> put(random, id)).toList();
    }

    /** A source of chance whose seed is printed. */
    public static Random seeded(String purpose) {
        long seed = Long.getLong("instep.seed", System.nanoTime());
        System.out.println("Seed of the " + purpose + ": -Dinstep.seed=" + seed);
        return new Random(seed);
    }

    public long commits() {
        return commits.get();
    }

    /** Waits until this many more transactions have been committed. */
    public void awaitCommits(int more) {
        long goal = commits() + more;
        Wait.until(() -> "the writers, whose last failure was " + lastFailure, Wait.LIMIT, () -> commits() >= goal);
    }

    /** Stops them, and fails if they never wrote. */
    @Override
    public void close() {
        stopping = true;
        Wait.until("the writers to stop", () -> threads.stream().noneMatch(Thread::isAlive));
        if (commits() == 0) {
            throw new AssertionError("The writers committed nothing.", lastFailure);
        }
    }

    private void write(Database database, Random random, Function<Random, List<Edit>> transactions) {
        while (!stopping) {
            try (Database.Session session = database.open()) {
                while (!stopping) {
                    if (session.commit(transactions.apply(random))) {
                        commits.incrementAndGet();
                    }
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            } catch (RuntimeException e) {
                lastFailure = e;
                LockSupport.parkNanos(10 * PAUSE_NANOS);
            }
        }
    }

    private static Edit edit(Random random, long id, int ids) {
        return switch (random.nextInt(10)) {
            case 0, 1 -> new Edit.Delete(id);
            case 2 -> new Edit.Rekey(id, 1 + random.nextInt(ids), shop(random));
            case 3, 4, 5 -> new Edit.Add(id, random.nextInt(21) - 10);
            default -> put(random, id);
        };
    }

    private static Edit.Put put(Random random, long id) {
        String note = random.nextInt(5) == 0 ? null : NOTES.get(random.nextInt(NOTES.size()));
        return new Edit.Put(id, shop(random), random.nextInt(100), note);
    }

    private static String shop(Random random) {
        return random.nextInt(20) == 0 ? null : SHOPS.get(random.nextInt(SHOPS.size()));
    }
}
