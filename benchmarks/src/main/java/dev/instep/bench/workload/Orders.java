package dev.instep.bench.workload;

import dev.instep.bench.database.Change;
import dev.instep.bench.database.Database;
import dev.instep.bench.database.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Rows of about 250 bytes as JSON. A transaction has six inserts, and three updates and a delete of random rows. */
public class Orders implements Workload {
    /** Within 32 bits, since Debezium writes a longer id of MongoDB as an object. */
    private static final long MARKER_ID = 2_000_000_000L;

    private static final List<String> STATUSES = List.of("new", "paid", "packed", "shipped", "delivered");
    private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP");
    private static final String NOTES =
            "leave the parcel with the neighbour at number twelve if nobody answers the door, and ring twice before noon";
    private static final int NOTE_LENGTH = 62;

    private final Random random = new Random(1);
    private final LiveRows live = new LiveRows(random);
    private LocalDateTime clock = LocalDateTime.of(2026, 1, 2, 3, 4, 5);
    private long lastId;

    @Override
    public Table table() {
        return new Table(
                "orders",
                1,
                List.of(
                        "id BIGINT",
                        "customer_id BIGINT",
                        "status VARCHAR(16)",
                        "total DECIMAL(12,2)",
                        "currency CHAR(3)",
                        "qty INT",
                        "note VARCHAR(200)",
                        "created_at DATETIME(3)",
                        "updated_at DATETIME(3)",
                        "paid BOOLEAN"));
    }

    @Override
    public List<String> views(String idColumn) {
        return List.of("order: {from: orders, key: \"order:{" + idColumn + "}\"}");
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
        List<List<Object>> deleted = live.take(1);
        List<List<Object>> updated = live.take(3);
        updated.forEach(live::add);
        Map<String, Object> assignments = Map.of("status", oneOf(STATUSES), "updated_at", tick(), "paid", 1);
        return List.of(newRows(6), Change.update(updated, assignments), Change.delete(deleted));
    }

    @Override
    public Change marker() {
        return Change.insert(List.of(row(MARKER_ID)));
    }

    @Override
    public String firstKey() {
        return "order:1";
    }

    @Override
    public String markerKey() {
        return "order:" + MARKER_ID;
    }

    /** The key of the row inserted last. */
    public String newestKey() {
        return "order:" + lastId;
    }

    @Override
    public void expectedKeys(Database database, BiConsumer<String, Object> keys) {
        database.scan(row -> keys.accept("order:" + row.get(0), json(row, database)));
    }

    private static String json(List<String> row, Database database) {
        return "{\"" + database.idColumn() + "\":" + row.get(0)
                + ",\"customer_id\":" + row.get(1)
                + ",\"status\":\"" + row.get(2)
                + "\",\"total\":" + row.get(3)
                + ",\"currency\":\"" + row.get(4)
                + "\",\"qty\":" + row.get(5)
                + ",\"note\":\"" + row.get(6)
                + "\",\"created_at\":\"" + time(row.get(7)) + database.timeZone()
                + "\",\"updated_at\":\"" + time(row.get(8)) + database.timeZone()
                + "\",\"paid\":" + row.get(9) + "}";
    }

    /** From {@code 2026-01-02 03:04:05.120} to {@code 2026-01-02T03:04:05.12}. */
    private static String time(String text) {
        int end = text.length();
        while (text.charAt(end - 1) == '0') {
            end--;
        }
        return text.substring(0, text.charAt(end - 1) == '.' ? end - 1 : end).replace(' ', 'T');
    }

    private List<Object> nextRow() {
        lastId++;
        live.add(List.of(lastId));
        return row(lastId);
    }

    private List<Object> row(long id) {
        LocalDateTime now = tick();
        int noteStart = random.nextInt(NOTES.length() - NOTE_LENGTH);
        return List.of(
                id,
                random.nextInt(1, 100_000),
                oneOf(STATUSES),
                BigDecimal.valueOf(random.nextInt(100, 1_000_000), 2),
                oneOf(CURRENCIES),
                random.nextInt(1, 20),
                NOTES.substring(noteStart, noteStart + NOTE_LENGTH),
                now,
                now,
                random.nextInt(2));
    }

    /** Always later than before, so that no update leaves a row as it was, which would keep it out of the log. */
    private LocalDateTime tick() {
        clock = clock.plus(Duration.ofMillis(random.nextInt(1, 200)));
        return clock;
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
