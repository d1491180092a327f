package dev.instep.app.file;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.filter.Where;
import dev.instep.engine.key.KeyTemplate;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.Traits;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one view. */
final class ViewReader {
    static final List<String> KEYS = List.of(
            "from",
            "as",
            "key",
            "member",
            "score",
            "of",
            "keep",
            "columns",
            "where",
            "embed",
            "ttl",
            "operation",
            "deletes",
            "adopt");
    static final List<String> OPERATION_KEYS = List.of("field", "load", "insert", "update", "delete");
    private static final Map<String, Predicate<ViewKind>> TAKEN_BY = Map.of(
            "key", kind -> kind != ViewKind.DOCUMENTS,
            "member", EnumSet.of(ViewKind.SET, ViewKind.ZSET)::contains,
            "score", ViewKind.ZSET::equals,
            "of", ViewKind.SUM::equals,
            "keep", ViewKind.STREAM::equals,
            "columns", kind -> kind.holdsRow() || kind == ViewKind.STREAM,
            "embed", ViewKind.JSON::equals,
            "ttl", EnumSet.of(ViewKind.JSON, ViewKind.HASH)::contains,
            "operation", ViewKind.EVENTS::equals,
            "deletes", ViewKind.DOCUMENTS::equals);

    private final Section view;
    private final ViewKind kind;
    private final Traits.Holds target;

    private ViewReader(Section view, ViewKind kind, Traits.Holds target) {
        this.view = view;
        this.kind = kind;
        this.target = target;
    }

    /** The view, which is whole only if no fault was recorded. */
    static Optional<ViewSpec> read(String name, Setting setting, Traits.Holds target) {
        Map<String, Setting> entries = setting.entries("a view, as in {from: users, key: \"user:{id}\"}");
        if (entries == null) {
            return Optional.empty();
        }
        Section view = new Section(setting, "The view " + Faults.shown(name), entries, KEYS);
        Optional<String> from = view.required("from", "users").map(Setting::text);
        List<ViewKind> kinds = ViewKind.of(target);
        Optional<Setting> as = view.optional("as");
        ViewKind kind = as.isPresent() ? as.get().oneOf(kinds, ViewKind::word) : kinds.get(0);
        String where =
                view.optional("where").map(sql -> sql.checkedBy(Where::parse)).orElse(null);
        boolean adopt = view.optional("adopt").map(Setting::flag).orElse(false);
        if (kind == null) {
            return Optional.empty();
        }
        ViewSpec spec = new ViewReader(view, kind, target).read(name, from.orElse(""), where, adopt);
        return from.map(unused -> spec);
    }

    private ViewSpec read(String name, String from, @Nullable String where, boolean adopt) {
        return new ViewSpec(
                name,
                from,
                kind,
                key(),
                column("member"),
                column("score"),
                optional("columns").map(ColumnsReader::read).orElse(List.of()),
                where,
                adopt,
                column("of"),
                optional("keep")
                        .map(keep -> keep.whole(1, "a whole number of entries, from 1"))
                        .orElse(kind == ViewKind.STREAM ? ViewSpec.DEFAULT_KEEP : 0),
                optional("ttl").map(Setting::duration).orElse(0L),
                optional("embed").map(EmbedReader::read).orElse(List.of()),
                optional("operation").map(ViewReader::operation).orElse(null),
                optional("deletes")
                        .map(deletes -> deletes.oneOf(List.of("apply", "keep"), word -> word))
                        .filter("keep"::equals)
                        .isPresent(),
                "");
    }

    private String key() {
        Optional<String> template = switch (target) {
            case KEYS -> view.required("key", "\"user:{id}\"").map(text -> text.checkedBy(KeyTemplate::parse));
            case TABLES ->
                (kind == ViewKind.COUNT_TABLE ? view.required("key", "[followee_id]") : view.optional("key"))
                        .map(ViewReader::columnsAsTemplate);
            case TOPICS, DOCUMENTS -> flatKey();
        };
        return template.orElse("");
    }

    /** An envelope's tombstone tells of its row by its key alone, so that is always the primary key as JSON. */
    private Optional<String> flatKey() {
        if (kind == ViewKind.EVENTS && view.optional("operation").isEmpty()) {
            view.refuse(
                    "key",
                    "Debezium's envelope is keyed by the primary key, and takes no 'key'.",
                    "Remove it, or add 'operation' for flat records.");
            return Optional.empty();
        }
        return optional("key").map(text -> text.checkedBy(KeyTemplate::parseAny));
    }

    private static String columnsAsTemplate(Setting key) {
        List<String> columns = key.names();
        if (columns.stream().anyMatch(column -> column.contains("{") || column.contains("}"))) {
            key.fault("The 'key' of a table has a brace.", "List its columns, as in key: [followee_id, follower_id].");
        }
        return columns.stream().map(column -> "{" + column + "}").collect(Collectors.joining(":"));
    }

    private static Outlet.@Nullable Operation operation(Setting setting) {
        Map<String, Setting> entries =
                setting.entries("a map, as in {field: type, load: ADD, insert: ADD, delete: REMOVE}");
        if (entries == null) {
            return null;
        }
        Section words = new Section(setting, "'operation'", entries, OPERATION_KEYS);
        Function<String, @Nullable String> word =
                key -> words.optional(key).map(Setting::text).orElse(null);
        if (OPERATION_KEYS.stream().skip(1).map(words::optional).allMatch(Optional::isEmpty)) {
            setting.fault(
                    "'operation' names no operation, so nothing would be sent.",
                    "Add a word for load, insert, update or delete.");
        }
        return new Outlet.Operation(
                words.required("field", "eventType").map(Setting::text).orElse(""),
                word.apply("load"),
                word.apply("insert"),
                word.apply("update"),
                word.apply("delete"));
    }

    private @Nullable String column(String key) {
        return takes(key) ? view.required(key, "COLUMN").map(Setting::text).orElse(null) : null;
    }

    private Optional<Setting> optional(String key) {
        return takes(key) ? view.optional(key) : Optional.empty();
    }

    /** Whether the kind takes this key; if it does not, having it is a fault. */
    private boolean takes(String key) {
        Predicate<ViewKind> takers = requireNonNull(TAKEN_BY.get(key));
        if (!takers.test(kind)) {
            String others = ViewKind.of(target).stream()
                    .filter(takers)
                    .map(each -> "'as: " + each.word() + "'")
                    .collect(Collectors.joining(" or "));
            view.refuse(
                    key,
                    "A " + kind.word() + " view takes no '" + key + "'.",
                    others.isEmpty() ? "Remove it." : "Remove it, or write " + others + ".");
        }
        return takers.test(kind);
    }
}
