package dev.instep.acceptance.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Works out what Redis must hold from a database's rows. It shares no code with Instep. */
public final class Oracle {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int SHOWN_CHARS = 200;

    private static final Map<String, String> KEYS_OF_VIEWS = Map.of(
            "item", "item:.*", "fields", "fields:.*", "stock", ".*:items", "ranking", ".*:ranking", "size", ".*:count");

    private Oracle() {}

    /** The standard views of {@code item}, as the lines under {@code views:}. */
    public static String standardViews(String idColumn) {
        return """
                item: {from: item, key: "item:{ID}"}
                fields: {from: item, as: hash, key: "fields:{ID}"}
                stock: {from: item, as: set, key: "shop:{shop}:items", member: ID}
                ranking: {from: item, as: zset, key: "shop:{shop}:ranking", member: ID, score: qty}
                size: {from: item, as: count, key: "shop:{shop}:count"}
                """.replace("ID", idColumn);
    }

    static String standardViews(String idColumn, List<String> names) {
        return standardViews(idColumn)
                .lines()
                .filter(line -> names.contains(line.substring(0, line.indexOf(':'))))
                .collect(Collectors.joining("\n"));
    }

    static Map<String, Object> standardKeys(Database database, List<String> names) {
        Pattern kept = Pattern.compile(names.stream().map(KEYS_OF_VIEWS::get).collect(Collectors.joining("|")));
        Map<String, Object> keys = standardKeys(database);
        keys.keySet().removeIf(kept.asMatchPredicate().negate());
        return keys;
    }

    /** The keys of the standard views, in the form of {@link Cache#contents}. */
    public static Map<String, Object> standardKeys(Database database) {
        List<Map<String, Object>> rows = database.rows("item");
        String id = database.idColumn();
        Map<String, Object> keys = new TreeMap<>();
        for (Map<String, Object> row : rows) {
            keys.put("item:" + inKey(row.get(id)), json(row));
            keys.put("fields:" + inKey(row.get(id)), hash(row));
        }
        rows.stream()
                .filter(row -> row.get("shop") != null)
                .collect(Collectors.groupingBy(row -> "shop:" + inKey(row.get("shop"))))
                .forEach((shop, stock) -> {
                    Map<String, Double> ranking = new TreeMap<>();
                    stock.forEach(row -> ranking.put(row.get(id).toString(), ((Number) row.get("qty")).doubleValue()));
                    keys.put(shop + ":items", new TreeSet<>(ranking.keySet()));
                    keys.put(shop + ":ranking", ranking);
                    keys.put(shop + ":count", String.valueOf(stock.size()));
                });
        return keys;
    }

    /** The keys of a {@code json} view of a whole table, whose template is {@code TABLE:{id}}. */
    public static Function<Database, Map<String, Object>> jsonKeys(String table) {
        return database -> database.rows(table).stream()
                .collect(Collectors.toMap(row -> table + ":" + inKey(row.get(database.idColumn())), Oracle::json));
    }

    public static String json(Object value) {
        return JSON.writeValueAsString(value);
    }

    /** One line for each key that is missing, wrong or left over. */
    public static List<String> differences(Map<String, Object> expected, Map<String, Object> actual) {
        Set<String> keys = new TreeSet<>(expected.keySet());
        keys.addAll(actual.keySet());
        List<String> differences = new ArrayList<>();
        for (String key : keys) {
            if (!Objects.equals(expected.get(key), actual.get(key))) {
                differences.add(key + " should be " + shown(expected.get(key)) + " but is " + shown(actual.get(key)));
            }
        }
        return differences;
    }

    private static Map<String, String> hash(Map<String, Object> row) {
        Map<String, String> fields = new TreeMap<>();
        row.forEach((column, value) -> {
            if (value != null) {
                fields.put(column, value.toString());
            }
        });
        return fields;
    }

    public static String inKey(Object value) {
        return value.toString().replace("%", "%25").replace(":", "%3A");
    }

    private static String shown(Object value) {
        String text = value == null ? "absent" : value.toString();
        return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
    }
}
