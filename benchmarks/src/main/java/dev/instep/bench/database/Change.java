package dev.instep.bench.database;

import java.util.List;
import java.util.Map;

/**
 * One operation on some rows. A value is a number, a string or a {@code LocalDateTime}.
 *
 * @param rows whole rows for an insert, or else primary keys
 * @param assignments the columns that an update sets
 */
public record Change(Operation operation, List<List<Object>> rows, Map<String, Object> assignments) {
    /** What happens to the rows. */
    public enum Operation {
        INSERT,
        UPDATE,
        DELETE
    }

    public static Change insert(List<List<Object>> rows) {
        return new Change(Operation.INSERT, rows, Map.of());
    }

    public static Change update(List<List<Object>> keys, Map<String, Object> assignments) {
        return new Change(Operation.UPDATE, keys, assignments);
    }

    public static Change delete(List<List<Object>> keys) {
        return new Change(Operation.DELETE, keys, Map.of());
    }
}
