package dev.instep.simulation.oracle;

import dev.instep.engine.spec.Embed;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.simulation.chance.Dice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views that a file may have. Those of one name are versions of each other, and an edit may swap them. */
public final class Catalog {
    static final Map<String, Predicate<Map<String, Object>>> CONDITIONS = Map.of(
            "status = 'live'", row -> "live".equals(row.get("status")),
            "NOT qty = 1", row -> row.get("qty") instanceof Integer qty && qty != 1,
            "id <> 9", row -> !row.get("id").equals(9));

    /** Name, table, kind, placeholders; then member and score, amount or columns; then the condition; then the ttl in ms. */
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
            held     | item   | sum   | shop      | qty         |
            held     | item   | sum   | shop      | qty         | status = 'live'
            worth    | line   | sum   | item      | price       |
            worth    | line   | sum   | status    | price       | NOT qty = 1
            diary    | item   | stream| id        | id qty rev  |
            diary    | item   | stream| id        | id qty rev  | status = 'live'
            moves    | item   | stream| shop      | id rev      |
            trail    | line   | stream| item      | no qty rev  |
            trail    | line   | stream| item no   | no qty rev  | NOT qty = 1
            cached   | item   | json  | id        |             |                 | 300
            cached   | item   | json  | id        |             |
            cached   | item   | hash  | sku       | id rev      |                 | 5000
            """;

    private static final int KEEP = 5;

    private final Map<String, List<Declared>> versions = new LinkedHashMap<>();

    /** The views of some tables. */
    public Catalog(Collection<String> tables, boolean embeds, boolean adopt) {
        Stream.concat(
                        VIEWS.lines().map(line -> declare(cells(line), List.of(), adopt)),
                        embeds ? Nestings.views(adopt).stream() : Stream.empty())
                .filter(view -> tables.contains(view.spec().from()))
                .forEach(view -> versions.computeIfAbsent(view.name(), unused -> new ArrayList<>())
                        .add(view));
    }

    static List<String> cells(String line) {
        return Stream.of(line.split("\\|", -1)).map(String::strip).toList();
    }

    static List<String> words(String cell) {
        return cell.isEmpty() ? List.of() : List.of(cell.split(" "));
    }

    static List<ViewSpec.Output> outputs(List<String> columns) {
        return columns.stream().map(name -> new ViewSpec.Output(name, name)).toList();
    }

    static Declared declare(List<String> cells, List<Embed> embeds, boolean adopt) {
        ViewKind kind = ViewKind.valueOf(cells.get(2).toUpperCase(Locale.ROOT));
        List<String> placeholders = List.of(cells.get(3).split(" "));
        List<String> columns = words(cells.get(4));
        String where = cells.get(5).isEmpty() ? null : cells.get(5);
        ViewSpec spec = new ViewSpec(
                cells.get(0),
                cells.get(1),
                kind,
                cells.get(0) + ":{" + String.join("}:{", placeholders) + "}",
                kind.shape().hasMembers() ? columns.get(0) : null,
                kind == ViewKind.ZSET ? columns.get(1) : null,
                kind.holdsRow() || kind == ViewKind.STREAM ? outputs(columns) : List.of(),
                where,
                adopt,
                kind == ViewKind.SUM ? columns.get(0) : null,
                kind == ViewKind.STREAM ? KEEP : 0,
                cells.size() > 6 ? Long.parseLong(cells.get(6)) : 0,
                embeds,
                null,
                false,
                "");
        return new Declared(spec, placeholders, where == null ? row -> true : CONDITIONS.get(where));
    }

    public List<Declared> choose(Dice dice) {
        // Where the catalogue has embeds, the file starts with some.
        return dice.shuffled(versions.values()).stream()
                .sorted(Comparator.comparing(each -> each.get(0).spec().embeds().isEmpty()))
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
