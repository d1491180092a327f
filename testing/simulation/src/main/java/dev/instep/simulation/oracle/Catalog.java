package dev.instep.simulation.oracle;

import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.simulation.chance.Dice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views that a file may have. Those of one name are versions of each other, and an edit may swap them. */
public final class Catalog {
    private static final Map<String, Predicate<Map<String, Object>>> CONDITIONS = Map.of(
            "status = 'live'", row -> "live".equals(row.get("status")),
            "NOT qty = 1", row -> row.get("qty") instanceof Integer qty && qty != 1,
            "id <> 9", row -> !row.get("id").equals(9));

    /** Name, table, kind, placeholders; then member and score, or columns; then the condition. */
    private static final String VIEWS = """
            item     | item   | json  | id        |             |
            item     | item   | json  | id        | id qty rev  | status = 'live'
            item     | item   | hash  | id        |             | NOT qty = 1
            bysku    | item   | json  | sku       |             |
            bysku    | item   | hash  | sku       | id shop rev | status = 'live'
            placed   | item   | json  | shop id   | qty rev     |
            stock    | item   | set   | shop      | id          |
            stock    | item   | set   | shop      | id          | status = 'live'
            stock    | item   | zset  | shop      | id score    |
            stock    | item   | set   | shop      | qty         |
            best     | item   | zset  | status    | shop score  |
            best     | item   | zset  | status    | shop qty    | NOT qty = 1
            staff    | item   | count | boss      |             |
            staff    | item   | count | shop      |             | status = 'live'
            shop     | shop   | json  | code      |             |
            shop     | shop   | hash  | code      | qty rev     | status = 'live'
            line     | line   | hash  | item no   |             |
            line     | line   | json  | no item   | qty rev     | NOT qty = 1
            lines    | line   | count | item      |             |
            lines    | line   | set   | item      | no          | status = 'live'
            amounts  | line   | zset  | no        | qty item    |
            note     | note   | json  | item no id|             |
            notes    | note   | count | item no   |             |
            notes    | note   | set   | item      | id          | NOT qty = 1
            follows  | follow | set   | id        | code        |
            follows  | follow | zset  | id        | code score  |
            fans     | follow | count | code      |             |
            fans     | follow | count | code      |             | id <> 9
            followed | follow | zset  | code      | code score  |
            """;

    private final Map<String, List<Declared>> versions = new LinkedHashMap<>();

    /** The views of some tables. */
    public Catalog(Collection<String> tables, boolean adopt) {
        VIEWS.lines()
                .map(line -> declare(
                        Stream.of(line.split("\\|", -1)).map(String::strip).toList(), adopt))
                .filter(view -> tables.contains(view.spec().from()))
                .forEach(view -> versions.computeIfAbsent(view.name(), unused -> new ArrayList<>())
                        .add(view));
    }

    private static Declared declare(List<String> cells, boolean adopt) {
        ViewKind kind = ViewKind.valueOf(cells.get(2).toUpperCase(Locale.ROOT));
        List<String> placeholders = List.of(cells.get(3).split(" "));
        List<String> columns =
                cells.get(4).isEmpty() ? List.of() : List.of(cells.get(4).split(" "));
        String where = cells.get(5).isEmpty() ? null : cells.get(5);
        ViewSpec spec = new ViewSpec(
                cells.get(0),
                cells.get(1),
                kind,
                cells.get(0) + ":{" + String.join("}:{", placeholders) + "}",
                kind.shape().hasMembers() ? columns.get(0) : null,
                kind == ViewKind.ZSET ? columns.get(1) : null,
                kind.holdsRow()
                        ? columns.stream()
                                .map(name -> new ViewSpec.Output(name, name))
                                .toList()
                        : List.of(),
                where,
                adopt);
        return new Declared(spec, placeholders, where == null ? row -> true : CONDITIONS.get(where));
    }

    public List<Declared> choose(Dice dice) {
        return dice.shuffled(versions.values()).stream()
                .limit(1 + dice.below(4))
                .map(dice::from)
                .toList();
    }

    /** Adds, changes or removes a view. The first keeps its name, or the file would be taken for another pipeline's. */
    public List<Declared> edit(List<Declared> views, Dice dice) {
        Map<String, Declared> edited = new LinkedHashMap<>();
        views.forEach(view -> edited.put(view.name(), view));
        String name = dice.from(dice.chance(0.6) ? edited.keySet() : versions.keySet());
        if (name.equals(views.get(0).name()) || dice.chance(0.6)) {
            edited.put(name, dice.from(versions.get(name)));
        } else {
            edited.remove(name);
        }
        return List.copyOf(edited.values());
    }
}
