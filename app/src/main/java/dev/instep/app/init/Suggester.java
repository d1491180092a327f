package dev.instep.app.init;

import dev.instep.engine.spec.Embed;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.engine.view.Blueprint;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Source;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Suggests views from tables' keys. Each is compiled as {@code check} would, and left out if it is refused. */
public final class Suggester {
    private static final Set<ColumnType> TIMES = Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.INSTANT);
    private static final int MAX_WORD = 40;

    private final Source source;
    private final List<Problem> ofServer;

    /** Keys' prefixes and views' names in use. No view may take the prefix of Instep's own state. */
    private final Set<String> taken = new HashSet<>(Set.of("instep"));

    private final Map<String, Nesting.Rows> rows = new LinkedHashMap<>();

    /** Takes the problems that the server has whatever the tables, which are no reason to leave one out. */
    public Suggester(Source source, List<Problem> ofServer) {
        this.source = source;
        this.ofServer = ofServer;
    }

    public List<Suggestion> suggest() {
        List<String> names = source.tableNames().stream().sorted().toList();
        List<Suggestion> plain = names.stream().map(this::suggest).toList();
        return IntStream.range(0, names.size())
                .mapToObj(i -> withEmbeds(plain.get(i), rows.get(names.get(i))))
                .toList();
    }

    /** Adds a second view of a table's rows, with those embeds that are not refused. */
    private Suggestion withEmbeds(Suggestion plain, Nesting.@Nullable Rows own) {
        List<Embed> embeds = own == null
                ? List.of()
                : new Nesting(rows)
                        .embedsOf(own).stream()
                                .filter(embed -> Blueprint.compile(
                                                List.of(nested(own.view(), "trial", List.of(embed))), source)
                                        .problems()
                                        .isEmpty())
                                .toList();
        if (own == null || embeds.isEmpty()) {
            return plain;
        }
        ViewSpec flat = own.view();
        return new Suggestion(List.of(flat, nested(flat, unique(flat.name() + "_full"), embeds)), plain.note());
    }

    private static ViewSpec nested(ViewSpec flat, String name, List<Embed> embeds) {
        String key = name + flat.key().substring(flat.name().length());
        return new ViewSpec(
                name,
                flat.from(),
                ViewKind.JSON,
                key,
                null,
                null,
                flat.columns(),
                null,
                false,
                null,
                0,
                0,
                embeds,
                null,
                false,
                "");
    }

    private Suggestion suggest(String name) {
        try {
            List<String> paths = source.sampleFields(name);
            Table table = source.describe(
                    name, paths.stream().map(Suggester::field).distinct().toList());
            List<String> secret = Stream.concat(
                            names(table, columns(table)).stream().filter(Secrets::looksSecret),
                            paths.stream().filter(Secrets::looksSecret).map(Suggester::field))
                    .distinct()
                    .toList();
            if (names(table, key(table)).stream().anyMatch(secret::contains)) {
                return new Suggestion(List.of(), name + " is left out: its key is named like a secret.");
            }
            String prefix = unique(word(name));
            List<ViewSpec> views = link(table)
                    .filter(pair -> pair.stream().noneMatch(secret::contains))
                    .map(pair -> Stream.concat(
                                    side(name, prefix, pair.get(0), pair.get(1)),
                                    side(name, prefix, pair.get(1), pair.get(0)))
                            .toList())
                    .orElseGet(() -> List.of(row(name, prefix, table, secret)));
            Blueprint blueprint = Blueprint.compile(views, source);
            RefusedException.throwIfFatal(blueprint.problems());
            RefusedException.throwIfFatal(blueprint.layouts().stream()
                    .flatMap(each -> source.checkCandidate(each).stream())
                    .filter(problem -> !ofServer.contains(problem))
                    .toList());
            if (views.get(0).kind() == ViewKind.JSON) {
                rows.put(name, new Nesting.Rows(table, views.get(0), source.foreignKeys(table)));
            }
            return new Suggestion(
                    views,
                    secret.isEmpty()
                            ? null
                            : "Left out of " + name + ", as named like secrets: " + String.join(", ", secret));
        } catch (RefusedException e) {
            return new Suggestion(
                    List.of(), name + " cannot be followed. " + e.problems().get(0));
        }
    }

    /** The two columns of a table that only links two things; it may also have an id of its own, and times. */
    private static Optional<List<String>> link(Table table) {
        return Stream.concat(Stream.of(table.key()), table.uniqueKeys().stream())
                .filter(pair -> pair.size() == 2)
                .filter(pair -> columns(table).stream().allMatch(column -> {
                    boolean time = TIMES.contains(table.columns().get(column).type());
                    return pair.contains(column) ? !time : (time || key(table).equals(List.of(column)));
                }))
                .findFirst()
                .map(pair -> names(table, pair));
    }

    private Stream<ViewSpec> side(String table, String prefix, String by, String member) {
        String name = unique(prefix + "_by_" + word(by));
        String key = name + ":{" + by + "}";
        return Stream.of(
                new ViewSpec(name, table, ViewKind.SET, key, member, null, List.of(), null, false),
                new ViewSpec(
                        unique(name + "_count"),
                        table,
                        ViewKind.COUNT,
                        key + ":count",
                        null,
                        null,
                        List.of(),
                        null,
                        false));
    }

    private static ViewSpec row(String name, String prefix, Table table, List<String> secret) {
        String key = prefix
                + names(table, key(table)).stream()
                        .map(column -> ":{" + column + "}")
                        .collect(Collectors.joining());
        List<ViewSpec.Output> columns = names(table, columns(table)).stream()
                .filter(column -> !secret.contains(column))
                .map(column -> new ViewSpec.Output(column, column))
                .toList();
        return new ViewSpec(prefix, name, ViewKind.JSON, key, null, null, columns, null, false);
    }

    /** The top-level field that holds a dotted path. */
    private static String field(String path) {
        return path.split("\\.", -1)[0];
    }

    /** Of a collection, its fields: not the whole document, nor the hidden key behind it. */
    private static List<Integer> columns(Table table) {
        int count = table.document() == Table.NO_DOCUMENT ? table.columns().size() : table.document();
        return IntStream.range(0, count).boxed().toList();
    }

    private static List<Integer> key(Table table) {
        return columns(table).containsAll(table.key())
                ? table.key()
                : table.uniqueKeys().get(0);
    }

    private static List<String> names(Table table, List<Integer> columns) {
        return columns.stream()
                .map(column -> table.columns().get(column).name())
                .toList();
    }

    /** A name as it can stand in a view's name and in a key. */
    private static String word(String name) {
        String word = name.replaceAll("^\\W+|\\W+$", "").replaceAll("\\W+", "_");
        return word.isEmpty() || word.equalsIgnoreCase("null")
                ? "t"
                : word.substring(0, Math.min(MAX_WORD, word.length()));
    }

    private String unique(String word) {
        return unique(word, taken);
    }

    /** The word, with a number if it is taken already. It then is. */
    static String unique(String word, Set<String> taken) {
        String candidate = word;
        for (int number = 2; !taken.add(candidate); number++) {
            candidate = word + "_" + number;
        }
        return candidate;
    }
}
