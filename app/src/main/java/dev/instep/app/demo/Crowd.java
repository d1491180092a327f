package dev.instep.app.demo;

import dev.instep.app.run.Tasks;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Users who follow, unfollow, post and move, within bounds, so that a demo left running does not grow. */
final class Crowd implements AutoCloseable {
    private static final List<String> CITIES = List.of("Lagos", "Lima", "Oslo", "Pune", "São Paulo", "東京");
    private static final int FIRST_USER = 3;
    private static final int POSTS = 20_000;
    private static final int NEIGHBOURS = 20;
    private static final int ACTS_PER_PAUSE = 10;
    private static final long PAUSE_MS = 10;

    private final DemoDatabase database;
    private final SplittableRandom random = new SplittableRandom();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final CompletableFuture<Boolean> acting;

    /** Starts at once, on a thread of its own. */
    Crowd(DemoDatabase database) {
        this.database = database;
        this.acting = Tasks.start("crowd", () -> {
            while (!Tasks.endsWithin(stopped, PAUSE_MS)) {
                IntStream.range(0, ACTS_PER_PAUSE).forEach(unused -> act());
            }
            return true;
        });
    }

    private void act() {
        int user = random.nextInt(FIRST_USER, DemoDatabase.USERS - NEIGHBOURS);
        int other = user + 1 + random.nextInt(NEIGHBOURS);
        switch (random.nextInt(6)) {
            case 0, 1 -> database.follow(user, other);
            case 2, 3 -> database.unfollow(user, other);
            case 4 -> database.post(random.nextInt(POSTS), user);
            default -> database.move(user, CITIES.get(random.nextInt(CITIES.size())));
        }
    }

    /** Waits, and throws if the writes have failed. */
    void watch(long ms) {
        if (Tasks.endsWithin(acting, ms)) {
            Tasks.result(acting);
        }
    }

    @Override
    public void close() {
        stopped.complete(true);
        Tasks.result(acting);
    }
}
