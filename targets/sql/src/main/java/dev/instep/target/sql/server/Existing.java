package dev.instep.target.sql.server;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table as the catalog has it.
 *
 * @param obstacle why rows and position could not be committed together in it; null if they could
 */
public record Existing(
        List<Attribute> columns,
        List<Unique> keys,
        List<Dependent> dependents,
        @Nullable String obstacle) {
    /**
     * One column.
     *
     * @param exact whether different text is always unequal in it
     * @param repeats whether the database fills it with a value that two rows may share
     * @param own whether Instep made it
     */
    public record Attribute(String name, String type, boolean exact, boolean nullable, boolean repeats, boolean own) {}

    /** A unique key. A part that is not a whole column has the empty name. */
    public record Unique(String name, boolean primary, List<String> columns) {}

    /**
     * A foreign key to the table, or a trigger or rule on its deletes.
     *
     * @param what as "the trigger tidy"
     * @param cascades whether it is a foreign key that deletes or changes its own table's rows
     */
    public record Dependent(String what, boolean cascades) {}

    static List<Dependent> dependents(List<List<String>> rows) {
        return rows.stream()
                .map(row -> new Dependent(row.get(0), isTrue(row.get(1))))
                .toList();
    }

    /** Gathers rows of a key's name, whether it is the primary one, and one of its columns. */
    static List<Unique> keys(List<List<String>> parts) {
        Map<String, Unique> keys = new LinkedHashMap<>();
        for (List<String> part : parts) {
            keys.computeIfAbsent(part.get(0), name -> new Unique(name, isTrue(part.get(1)), new ArrayList<>()))
                    .columns()
                    .add(part.get(2));
        }
        return List.copyOf(keys.values());
    }

    /** Reads rows of an attribute's parts, with the comment last. */
    static List<Attribute> columns(List<List<String>> rows) {
        return rows.stream()
                .map(row -> new Attribute(
                        row.get(0),
                        row.get(1),
                        isTrue(row.get(2)),
                        isTrue(row.get(3)),
                        isTrue(row.get(4)),
                        row.get(5).equals(Database.OWN_COLUMN)))
                .toList();
    }

    private static boolean isTrue(String cell) {
        return cell.equals("1") || cell.equals("t");
    }
}
