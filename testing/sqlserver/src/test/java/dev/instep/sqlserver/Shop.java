package dev.instep.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.app.file.PipelineFile;
import dev.instep.engine.Controls;
import dev.instep.engine.Links;
import dev.instep.engine.Runner;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.kit.RedisServer;
import dev.instep.kit.Wait;
import dev.instep.sqlserver.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** The real engine, between the stand-in and a real Redis. Its audit is off, so that it hides no fault. */
final class Shop implements AutoCloseable {
    private static final String VIEWS = """
            audit: 0
            views:
              item: {from: item, as: hash, key: "item:{id}"}
              stock: {from: item, as: set, key: "shop:{shop}:items", member: id, where: "qty > 0"}
              size: {from: item, as: count, key: "shop:{shop}:count"}
              tag: {from: tag, key: "tag:{id}"}
            """;
    static final String[] ITEM = {"id int", "shop nvarchar(20)", "qty int"};

    final StandIn database = new StandIn();
    final RedisServer redis = RedisServer.shared();
    private final PipelineSpec spec;
    private Runner runner;
    private CompletableFuture<Void> running;

    Shop(Path folder) throws IOException {
        redis.flush();
        database.table("item", 1, ITEM);
        database.table("tag", 1, "id varchar(10)", "qty int");
        database.commit(
                "INSERT INTO item SELECT x, CASE WHEN x > 4 THEN 'east' ELSE 'north' END, x FROM SYSTEM_RANGE(1, 8) r(x)",
                "INSERT INTO tag VALUES ('ant', 1), ('Bee', 2), ('cat', 3), ('Dog', 4)");
        Path file = Files.writeString(
                folder.resolve("instep.yaml"), "source: " + database.url() + "\ntarget: " + redis.url() + "\n" + VIEWS);
        spec = PipelineFile.read(file, Map.of()).get(0);
    }

    void start() {
        runner = new Runner(spec, Links.of(spec), false);
        running = CompletableFuture.runAsync(runner::run, task -> new Thread(task, "engine").start());
    }

    void stop() {
        if (runner != null) {
            runner.stop();
            runner = null;
            running.join();
        }
    }

    /** Starts, gets equal and stops. */
    void runOnce() {
        new Runner(spec, Links.of(spec), false).runOnce();
        assertThat(actual()).isEqualTo(expected());
    }

    PipelineStatus.State state() {
        return runner.status().state();
    }

    /** Waits as {@code instep wait} does, after which Redis must be right at once. */
    void assertEqual() {
        assertThat(new Controls(spec, Links.of(spec)).await(Wait.LIMIT)).isEmpty();
        assertThat(actual()).isEqualTo(expected());
    }

    long scansOf(String table) {
        return database.heard().stream()
                .filter(sql -> sql.contains("[" + table + "] ORDER BY"))
                .count();
    }

    /** Worked out from H2's rows alone. */
    private Map<String, Object> expected() {
        Map<String, Object> keys = new TreeMap<>();
        List<String> columns = database.rows("SHOW COLUMNS FROM item").stream()
                .map(row -> row.get(0))
                .toList();
        for (List<String> row : database.rows("SELECT * FROM item")) {
            keys.put(
                    "item:" + row.get(0),
                    IntStream.range(0, row.size()).boxed().collect(Collectors.toMap(columns::get, row::get)));
        }
        database.rows("SELECT shop, COUNT(*) FROM item GROUP BY shop")
                .forEach(row -> keys.put("shop:" + row.get(0) + ":count", row.get(1)));
        database.rows("SELECT shop, LISTAGG(id, ',') FROM item WHERE qty > 0 GROUP BY shop")
                .forEach(row -> keys.put(
                        "shop:" + row.get(0) + ":items", Set.of(row.get(1).split(",", -1))));
        database.rows("SELECT id, qty FROM tag")
                .forEach(row ->
                        keys.put("tag:" + row.get(0), "{\"id\":\"" + row.get(0) + "\",\"qty\":" + row.get(1) + "}"));
        return keys;
    }

    private Map<String, Object> actual() {
        Map<String, Object> keys = new TreeMap<>();
        try (Jedis client = redis.client()) {
            for (String key : client.keys("*")) {
                if (key.matches("(item|shop|tag):.*")) {
                    keys.put(
                            key,
                            switch (client.type(key)) {
                                case "hash" -> client.hgetAll(key);
                                case "set" -> client.smembers(key);
                                default -> client.get(key);
                            });
                }
            }
        }
        return keys;
    }

    @Override
    public void close() {
        stop();
        database.close();
    }
}
