package dev.instep.acceptance.soak;

import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.harness.Oracle;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The view that the soak keeps editing: the items of each shop with at least some quantity.
 *
 * @param kind {@code set} or {@code count}; null while the file lacks the view
 */
record EditedView(String kind, int leastQuantity) {
    static final EditedView NONE = new EditedView(null, 0);

    /** A different one. */
    EditedView next(Random random) {
        if (kind != null && random.nextInt(4) == 0) {
            return NONE;
        }
        return new EditedView(random.nextBoolean() ? "set" : "count", (leastQuantity + 1 + random.nextInt(98)) % 100);
    }

    String line(String idColumn) {
        return kind == null
                ? ""
                : "plenty: {from: item, as: %s, key: \"plenty:{shop}\", %swhere: \"qty >= %d\"}\n"
                        .formatted(kind, kind.equals("set") ? "member: " + idColumn + ", " : "", leastQuantity);
    }

    Map<String, Object> keys(Database database) {
        Map<String, Object> keys = new TreeMap<>();
        if (kind != null) {
            database.rows("item").stream()
                    .filter(row -> row.get("shop") != null && ((Number) row.get("qty")).longValue() >= leastQuantity)
                    .collect(Collectors.groupingBy(
                            row -> "plenty:" + Oracle.inKey(row.get("shop")),
                            Collectors.mapping(
                                    row -> row.get(database.idColumn()).toString(), Collectors.toSet())))
                    .forEach((key, ids) -> keys.put(key, kind.equals("set") ? ids : String.valueOf(ids.size())));
        }
        return keys;
    }
}
