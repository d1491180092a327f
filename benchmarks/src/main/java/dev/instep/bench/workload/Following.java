package dev.instep.bench.workload;

import dev.instep.bench.database.Change;
import dev.instep.bench.database.Database;
import dev.instep.bench.database.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Who follows whom among 100,000 users, as two sets each. A transaction has eight follows and two unfollows. */
public final class Following implements Workload {
    private static final int USERS = 100_000;
    private static final int MARKER_USER = USERS + 1;

    private final Random random = new Random(1);
    private final LiveRows live = new LiveRows(random);
    private final Set<Long> everFollowed = new HashSet<>();

    @Override
    public Table table() {
        return new Table("following", 2, List.of("follower_id BIGINT", "followee_id BIGINT"));
    }

    @Override
    public List<String> views(String idColumn) {
        return List.of(
                "followings: {from: following, as: set, key: \"user:{follower_id}:followings\", member: followee_id}",
                "followers: {from: following, as: set, key: \"user:{followee_id}:followers\", member: follower_id}");
    }

    @Override
    public Change newRows(int count) {
        return Change.insert(Stream.generate(this::nextRow).limit(count).toList());
    }

    @Override
    public List<Change> nextTransaction() {
        if (live.isEmpty()) {
            return List.of(newRows(ROWS_PER_TRANSACTION));
        }
        Change unfollows = Change.delete(live.take(2));
        return List.of(newRows(8), unfollows);
    }

    @Override
    public Change marker() {
        return Change.insert(List.of(List.of(MARKER_USER, MARKER_USER)));
    }

    @Override
    public String firstKey() {
        return "user:1:followings";
    }

    @Override
    public String markerKey() {
        return "user:" + MARKER_USER + ":followers";
    }

    @Override
    public void expectedKeys(Database database, BiConsumer<String, Object> keys) {
        Map<String, Set<String>> sets = new HashMap<>();
        database.scan(row -> {
            sets.computeIfAbsent("user:" + row.get(0) + ":followings", key -> new HashSet<>())
                    .add(row.get(1));
            sets.computeIfAbsent("user:" + row.get(1) + ":followers", key -> new HashSet<>())
                    .add(row.get(0));
        });
        sets.forEach(keys);
    }

    private List<Object> nextRow() {
        long follower = everFollowed.isEmpty() ? 1 : random.nextInt(USERS) + 1L;
        long followee;
        do {
            followee = random.nextInt(USERS) + 1L;
        } while (!everFollowed.add(follower * MARKER_USER + followee));
        List<Object> row = List.of(follower, followee);
        live.add(row);
        return row;
    }
}
