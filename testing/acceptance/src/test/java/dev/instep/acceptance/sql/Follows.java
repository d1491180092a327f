package dev.instep.acceptance.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.kit.KitException;
import dev.instep.kit.Wait;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** The table {@code following}, the two views of it, and what they should hold. */
final class Follows {
    static final String VIEWS = """
            follower: {from: following, as: table, key: [followee_id, follower_id]}
            fan_count: {from: following, as: count, key: [followee_id]}
            """;

    private static final int FOLLOWERS = 60;
    private static final int FOLLOWEES = 12;

    private Follows() {}

    /** A database in which 50 users follow each of 10. */
    static Db on(Db.Kind kind) {
        Db db = Db.on(kind);
        db.run(
                "CREATE TABLE following (follower_id bigint, followee_id int, note varchar(20),"
                        + " PRIMARY KEY (follower_id, followee_id))",
                IntStream.range(0, 500)
                        .mapToObj(row -> "(" + row / 10 + "," + row % 10 + ",'n" + row + "')")
                        .collect(joining(",", "INSERT INTO following VALUES ", "")));
        return db;
    }

    /** The same, and five of the ten have too many followers for their bookkeeping to be packed into one row. */
    static Db crowdedOn(Db.Kind kind) {
        Db db = on(kind);
        db.run(
                "INSERT INTO following SELECT follower_id + 1000, followee_id, note FROM following WHERE followee_id < 5");
        return db;
    }

    /** Follows, unfollows and edits until the returned handle is closed. */
    static AutoCloseable churn(Db db) {
        long seed = System.nanoTime();
        System.out.println("Churning with the seed " + seed);
        AtomicBoolean stopped = new AtomicBoolean();
        CompletableFuture<Void> done = CompletableFuture.runAsync(
                () -> KitException.perform("churn", () -> {
                    Random random = new Random(seed);
                    try (Connection connection = db.sql().connect();
                            Statement statement = connection.createStatement()) {
                        do {
                            int follower = random.nextInt(FOLLOWERS);
                            int followee = random.nextInt(FOLLOWEES);
                            String row = " WHERE follower_id = " + follower + " AND followee_id = " + followee;
                            String change = random.nextInt(3) == 0
                                    ? "UPDATE following SET note = 'e" + random.nextInt(1000) + "'" + row
                                    : "DELETE FROM following" + row;
                            if (statement.executeUpdate(change) == 0) {
                                statement.execute(
                                        "INSERT INTO following VALUES (" + follower + "," + followee + ", NULL)");
                            }
                            Thread.sleep(3);
                        } while (!stopped.get());
                    }
                }),
                task -> new Thread(task).start());
        return () -> {
            stopped.set(true);
            done.join();
        };
    }

    static void assertEqual(Db source, Db target) {
        String rows = "SELECT follower_id, followee_id, note FROM %s ORDER BY 1, 2";
        assertThat(target.rows(rows.formatted("follower"))).isEqualTo(source.rows(rows.formatted("following")));
        assertThat(target.rows("SELECT followee_id, count FROM fan_count ORDER BY 1"))
                .isEqualTo(source.rows("SELECT followee_id, COUNT(*) FROM following GROUP BY followee_id ORDER BY 1"));
    }

    static void awaitEqual(Db source, Db target) {
        Awaitility.await()
                .pollInSameThread()
                .atMost(Wait.LIMIT)
                .ignoreExceptionsInstanceOf(KitException.class)
                .untilAsserted(() -> assertEqual(source, target));
    }
}
