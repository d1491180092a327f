package dev.instep.simulation.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An open transaction, which keeps the constraints and carries out their cascades. */
final class Transaction {
    final List<Event> events = new ArrayList<>();
    final List<Event> unlogged = new ArrayList<>();
    Map<String, Contents> tables;
    private final Database database;
    private final boolean minimal;

    Transaction(Database database, boolean minimal) {
        this.database = database;
        this.minimal = minimal;
        this.tables = new LinkedHashMap<>(database.end().tables);
    }

    /** Inserts, updates or deletes a row, unless a constraint forbids it. */
    void attempt(String table, Map<String, Object> before, Map<String, Object> after) {
        Map<String, Contents> savepoint = new LinkedHashMap<>(tables);
        int cascaded = unlogged.size();
        if (change(table, before, after) && (after == null || hasParents(tables.get(table).layout, after))) {
            events.add(new Event.Change(table, before, after, minimal));
        } else {
            tables = savepoint;
            unlogged.subList(cascaded, unlogged.size()).clear();
        }
    }

    private boolean change(String table, Map<String, Object> before, Map<String, Object> after) {
        Contents contents = new Contents(tables.get(table).layout, tables.get(table).byKey);
        tables.put(table, contents);
        if (before != null) {
            contents.byKey.remove(contents.keyOf(before));
        }
        if (after != null) {
            after.put(Schema.REV, database.nextRev());
            boolean taken = contents.layout.unique().stream()
                    .map(List::of)
                    .anyMatch(key -> !contents.where(key, Cells.of(after, key)).isEmpty());
            if (taken || contents.byKey.put(contents.keyOf(after), after) != null) {
                return false;
            }
        }
        for (Contents child : before == null ? List.<Contents>of() : List.copyOf(tables.values())) {
            for (ForeignKey key : child.layout.foreignKeys()) {
                if (key.parent().equals(table) && !cascade(child.layout.name(), key, before, after)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean cascade(String child, ForeignKey key, Map<String, Object> before, Map<String, Object> after) {
        List<Object> old = Cells.of(before, key.parentColumns());
        if (after != null && old.equals(Cells.of(after, key.parentColumns()))) {
            return true;
        }
        ForeignKey.Action action = after == null ? key.onDelete() : key.onUpdate();
        for (Map<String, Object> found : tables.get(child).where(key.columns(), old)) {
            // An earlier child's own cascade may have reached this one.
            Map<String, Object> row =
                    tables.get(child).byKey.get(tables.get(child).keyOf(found));
            if (row == null) {
                continue;
            }
            Map<String, Object> changed = null;
            if (after != null || action == ForeignKey.Action.SET_NULL) {
                changed = new LinkedHashMap<>(row);
                for (int i = 0; i < old.size(); i++) {
                    Object value = action == ForeignKey.Action.CASCADE
                            ? after.get(key.parentColumns().get(i))
                            : null;
                    changed.put(key.columns().get(i), value);
                }
            }
            unlogged.add(new Event.Change(child, row, changed, false));
            if (action == ForeignKey.Action.RESTRICT || !change(child, row, changed)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasParents(Layout layout, Map<String, Object> row) {
        return layout.foreignKeys().stream().allMatch(key -> {
            List<Object> values = Cells.of(row, key.columns());
            return values.contains(null)
                    || !tables.get(key.parent())
                            .where(key.parentColumns(), values)
                            .isEmpty();
        });
    }

    /** Replaces a whole table with one logged statement. */
    void replace(Layout layout, Collection<Map<String, Object>> rows, boolean altersLayout) {
        Contents contents = new Contents(layout, new TreeMap<>());
        rows.forEach(row -> contents.byKey.put(contents.keyOf(row), row));
        tables.put(layout.name(), contents);
        events.add(new Event.Statement(layout.name(), altersLayout));
    }
}
