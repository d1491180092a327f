package dev.instep.app.file;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.filter.Where;
import dev.instep.engine.key.KeyTemplate;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.engine.support.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads one view. */
final class ViewReader {
    private static final List<String> KEYS =
            List.of("from", "as", "key", "member", "score", "columns", "where", "adopt");
    private static final List<String> UNSUPPORTED_KEYS = List.of("of", "keep", "ttl", "embed", "operation", "deletes");
    private static final List<String> UNSUPPORTED_KINDS = List.of("sum", "stream", "table", "events");
    private static final Map<String, List<ViewKind>> KINDS_BY_KEY = Map.of(
            "member", List.of(ViewKind.SET, ViewKind.ZSET),
            "score", List.of(ViewKind.ZSET),
            "columns", List.of(ViewKind.JSON, ViewKind.HASH));

    private ViewReader() {}

    /** The view, which is whole only if no fault was recorded. */
    static Optional<ViewSpec> read(String name, Setting setting) {
        Map<String, Setting> entries = setting.entries("a view, as in {from: users, key: \"user:{id}\"}");
        if (entries == null) {
            return Optional.empty();
        }
        Section view = new Section(setting, "The view " + Faults.shown(name), entries, KEYS, UNSUPPORTED_KEYS);
        Optional<String> from = view.required("from", "users").map(Setting::text);
        Optional<Setting> as = view.optional("as");
        ViewKind kind = as.isPresent() ? kind(as.get()) : ViewKind.JSON;
        String where =
                view.optional("where").map(sql -> sql.checkedBy(Where::parse)).orElse(null);
        boolean adopt = view.optional("adopt").map(Setting::flag).orElse(false);
        if (kind == null) {
            return Optional.empty();
        }
        Optional<String> key = view.required("key", "\"user:{id}\"").map(text -> text.checkedBy(KeyTemplate::parse));
        String member = column(view, kind, "member");
        String score = column(view, kind, "score");
        List<ViewSpec.Output> columns = takes(view, kind, "columns")
                ? view.optional("columns").map(ViewReader::columns).orElse(List.of())
                : List.of();
        return from.flatMap(table ->
                key.map(template -> new ViewSpec(name, table, kind, template, member, score, columns, where, adopt)));
    }

    private static @Nullable ViewKind kind(Setting as) {
        String text = as.text();
        if (text == null) {
            return null;
        }
        String word = text.strip().toLowerCase(Locale.ROOT);
        List<String> words = Stream.of(ViewKind.values()).map(ViewKind::word).toList();
        String choice = "one of: " + String.join(", ", words);
        if (words.contains(word)) {
            return ViewKind.valueOf(word.toUpperCase(Locale.ROOT));
        } else if (UNSUPPORTED_KINDS.contains(word)) {
            as.fault("'as: " + word + "' is not supported yet.", "Use " + choice + ".");
        } else {
            as.expected(
                    choice + " (the nearest is '" + Texts.nearest(word, words).orElseThrow() + "')");
        }
        return null;
    }

    private static @Nullable String column(Section view, ViewKind kind, String key) {
        return takes(view, kind, key)
                ? view.required(key, "COLUMN").map(Setting::text).orElse(null)
                : null;
    }

    /** Whether the kind takes this key; if it does not, having it is a fault. */
    private static boolean takes(Section view, ViewKind kind, String key) {
        List<ViewKind> kinds = requireNonNull(KINDS_BY_KEY.get(key));
        if (!kinds.contains(kind)) {
            String others =
                    kinds.stream().map(each -> "'as: " + each.word() + "'").collect(Collectors.joining(" or "));
            view.optional(key)
                    .ifPresent(setting -> setting.fault(
                            "A " + kind.word() + " view takes no '" + key + "'.",
                            "Remove it, or write " + others + "."));
        }
        return kinds.contains(kind);
    }

    private static List<ViewSpec.Output> columns(Setting columns) {
        Map<String, ViewSpec.Output> outputs = new LinkedHashMap<>();
        boolean none;
        if (columns.node() instanceof SequenceNode list) {
            none = list.getValue().isEmpty();
            list.getValue().stream().map(columns::with).forEach(column -> add(column, column.text(), outputs));
        } else {
            Map<String, Setting> named = columns.entries("a list, as in [id, name], or a map, as in {userId: id}");
            none = named != null && named.isEmpty();
            if (named != null) {
                named.values()
                        .forEach(column -> add(column, column.with(column.key()).text(), outputs));
            }
        }
        if (none) {
            columns.fault("'columns' names no column.", "List some, or remove it to get them all.");
        }
        return List.copyOf(outputs.values());
    }

    private static void add(Setting setting, @Nullable String name, Map<String, ViewSpec.Output> outputs) {
        String column = setting.text();
        if (name != null && column != null && outputs.put(name, new ViewSpec.Output(name, column)) != null) {
            setting.fault("'columns' has " + Faults.shown(name) + " twice.", "Remove one.");
        }
    }
}
