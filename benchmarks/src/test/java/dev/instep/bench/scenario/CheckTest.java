package dev.instep.bench.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.bench.consumer.Instep;
import dev.instep.bench.consumer.Job;
import dev.instep.bench.database.Change;
import dev.instep.bench.database.Database;
import dev.instep.bench.database.MySql;
import dev.instep.bench.workload.Following;
import dev.instep.bench.workload.Orders;
import dev.instep.bench.workload.Workload;
import dev.instep.kit.RedisServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CheckTest {
    @AutoClose
    private static final MySql MYSQL = new MySql(false);

    private final RedisServer redis = RedisServer.shared();
    private final Instep instep = new Instep(Instep.NAME, List.of(), "");

    @Test
    void passesOnlyTheExactKeys() {
        Orders orders = new Orders();
        try (Job job = new Job(orders, MYSQL.create(orders.table()), redis)) {
            job.database()
                    .fill(Change.insert(List.of(List.of(
                            7,
                            8,
                            "new",
                            new BigDecimal("12.5"),
                            "EUR",
                            1,
                            "n",
                            "2026-01-02 03:04:05.120",
                            "2026-01-02 03:04:10",
                            0))));
            String json =
                    "{\"id\":7,\"customer_id\":8,\"status\":\"new\",\"total\":12.50,\"currency\":\"EUR\",\"qty\":1,"
                            + "\"note\":\"n\",\"created_at\":\"2026-01-02T03:04:05.12\",\"updated_at\":\"2026-01-02T03:04:10\","
                            + "\"paid\":0}";
            Check check = new Check(job);

            assertThatThrownBy(() -> check.resultOf(instep)).hasMessageContaining("order:7 wrong");
            redis.call(client -> client.set("order:7", json.replace("12.50", "12.5")));
            assertThatThrownBy(() -> check.resultOf(instep)).hasMessageContaining("order:7 wrong");
            redis.call(client -> client.mset("order:7", json, "instep:state", "any"));
            check.resultOf(instep);
            redis.call(client -> client.set("order:8", json));
            assertThatThrownBy(() -> check.resultOf(instep)).hasMessageContaining("left 2 keys");
        }
    }

    @Test
    void backlogsLeaveTheRowsThatTheirMixImplies() {
        // Ten inserts, 199 mixed transactions, and the marker.
        assertThat(rowsAfterBacklog(new Orders())).isEqualTo(10 + 199 * (6 - 1) + 1);
        assertThat(rowsAfterBacklog(new Following())).isEqualTo(10 + 199 * (8 - 2) + 1);
    }

    private static int rowsAfterBacklog(Workload workload) {
        try (Database database = MYSQL.create(workload.table())) {
            workload.writeBacklog(database, 2000);
            AtomicInteger rows = new AtomicInteger();
            database.scan(row -> rows.incrementAndGet());
            return rows.get();
        }
    }
}
