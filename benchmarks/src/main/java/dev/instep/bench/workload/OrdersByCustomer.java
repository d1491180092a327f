package dev.instep.bench.workload;

import dev.instep.bench.database.Database;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The orders, with each customer's set and count too. Those need a ledger, as a delete does not name the customer. */
public final class OrdersByCustomer extends Orders {
    @Override
    public List<String> views(String idColumn) {
        return Stream.concat(
                        super.views(idColumn).stream(),
                        Stream.of(
                                "orders: {from: orders, as: set, key: \"customer:{customer_id}:orders\", member: "
                                        + idColumn + "}",
                                "count: {from: orders, as: count, key: \"customer:{customer_id}:count\"}"))
                .toList();
    }

    @Override
    public void expectedKeys(Database database, BiConsumer<String, Object> keys) {
        super.expectedKeys(database, keys);
        Map<String, Set<String>> orders = new HashMap<>();
        database.scan(row ->
                orders.computeIfAbsent(row.get(1), customer -> new HashSet<>()).add(row.get(0)));
        orders.forEach((customer, ids) -> {
            keys.accept("customer:" + customer + ":orders", ids);
            keys.accept("customer:" + customer + ":count", String.valueOf(ids.size()));
        });
    }
}
