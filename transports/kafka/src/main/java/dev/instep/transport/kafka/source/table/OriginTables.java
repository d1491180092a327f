package dev.instep.transport.kafka.source.table;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Settings;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Source;
import dev.instep.transport.kafka.source.value.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Matches topics with the origin's tables. Thread-safe. */
record OriginTables(Source source, Endpoint endpoint) {
    /** Enough to learn who produces a topic, without reading all of one that rarely has the table. */
    private static final int GLANCE = 10_000;

    Origin kind() {
        return Origin.of(endpoint);
    }

    /**
     * Gives the table's own layout, under the topic's name.
     *
     * @param sample looks through so many records for a row
     */
    Binding bind(
            String from,
            String topic,
            Settings.Topic settings,
            List<String> fields,
            IntFunction<Optional<Sample>> sample) {
        boolean flat = settings.format() == Settings.Topic.Format.FLAT;
        String name = settings.table();
        if (name == null) {
            name = flat ? findByKey(from, topic, settings) : findByName(topic, settings, sample);
        }
        Table original = source.describe(
                name,
                fields.stream()
                        .map(field -> settings.columns().getOrDefault(field, field))
                        .toList());
        boolean documents = original.document() != Table.NO_DOCUMENT;
        if (documents && original.key().get(0) > original.document()) {
            throw new RefusedException(
                    "The ids in the collection " + name + " are of several types, which its records do not tell apart.",
                    "Follow it with a mongodb:// source.");
        }
        List<Column> columns = flat ? renamed(original, settings, fields) : original.columns();
        Table table = new Table(from, columns, original.key(), original.uniqueKeys(), List.of(), original.document());
        List<String> key =
                table.key().stream().map(column -> columns.get(column).name()).toList();
        if (!settings.primaryKey().isEmpty() && !Set.copyOf(key).equals(Set.copyOf(settings.primaryKey()))) {
            throw new RefusedException(
                    "The topic " + topic + " has the primary_key " + settings.primaryKey() + ", and the origin's table "
                            + name + " has " + key + ".",
                    "Correct 'primary_key' or 'table'"
                            + (flat ? ", or map the fields with 'columns: {field: column}'." : "."));
        }
        List<Problem> problems = new ArrayList<>();
        if (!original.cascades().isEmpty()) {
            problems.add(new Problem(
                    sample.apply(GLANCE).map(Sample::missesCascades).orElse(false),
                    "A foreign key to " + original.cascades().get(0).parent() + " changes rows of " + name
                            + " without logging them, and Debezium, Canal and Maxwell do not write those changes to the topic "
                            + topic + ".",
                    "Have Instep write the topic, follow the database itself, or make the foreign key RESTRICT."));
        }
        TableName wanted = TableName.parse(name);
        if (wanted.schema().isEmpty() && kind() == Origin.MYSQL) {
            wanted = new TableName(endpoint.path(), wanted.table());
        }
        return new Binding(table, topic, settings, original, flat ? TableName.ANY : wanted, documents, problems);
    }

    /** The defaults that Kafka Connect may write for nulls. Canal and Maxwell do not go through it. */
    Map<String, String> defaults(Binding binding) {
        return switch (binding.settings().format()) {
            case DEBEZIUM, FLAT -> source.columnDefaults(requireNonNull(binding.original()));
            case CANAL, MAXWELL -> Map.of();
        };
    }

    boolean hasChanged(Table original) {
        List<String> fields = original.columns().subList(0, Math.max(0, original.document())).stream()
                .map(Column::name)
                .toList();
        try {
            return !source.describe(original.name(), fields).equals(original);
        } catch (RefusedException gone) {
            return true;
        }
    }

    /** Producers end a topic's name with the table's. Where they do not, a record names it. */
    private String findByName(String topic, Settings.Topic settings, IntFunction<Optional<Sample>> sample) {
        return source.tableNames().stream()
                .filter(table -> ("." + topic).endsWith("." + table))
                .max(Comparator.comparingInt(String::length))
                .or(() -> sample.apply(Integer.MAX_VALUE)
                        .map(found -> found.table().toString()))
                .orElseThrow(() -> Catalog.waitingFor(topic, settings));
    }

    /** The one table that is named in the topic's name and has its key. */
    private String findByKey(String from, String topic, Settings.Topic settings) {
        Set<String> key = settings.primaryKey().stream()
                .map(field -> TableName.loose(settings.columns().getOrDefault(field, field)))
                .collect(Collectors.toSet());
        List<String> found = source.tableNames().stream()
                .filter(table -> words(topic).contains(words(table)))
                .filter(name -> {
                    Table table = source.describe(name, List.of());
                    return key.equals(table.key().stream()
                            .map(column ->
                                    TableName.loose(table.columns().get(column).name()))
                            .collect(Collectors.toSet()));
                })
                .toList();
        if (found.size() != 1) {
            throw new RefusedException(
                    "The flat topic " + topic + " does not tell which table of the origin it stands for"
                            + (found.isEmpty() ? "." : ": it fits " + String.join(" and ", found) + "."),
                    "Under 'topics', give " + from
                            + " the table's whole 'primary_key', a 'table', and 'columns: {field: column}' for any field that is not named like its column.");
        }
        return found.get(0);
    }

    private static String words(String name) {
        return " " + name.toLowerCase(Locale.ROOT).replaceAll("[._-]", " ") + " ";
    }

    /** The columns, with the names that the file gives them: {@code followerId} for {@code follower_id}. */
    private static List<Column> renamed(Table original, Settings.Topic settings, List<String> fields) {
        List<Column> columns = new ArrayList<>(original.columns());
        Set<Integer> done = new HashSet<>();
        List<String> names = Stream.of(settings.columns().keySet(), settings.primaryKey(), fields)
                .flatMap(Collection::stream)
                .distinct()
                .toList();
        for (String field : names) {
            String wanted = settings.columns().getOrDefault(field, field);
            List<Integer> alike = IntStream.range(0, columns.size())
                    .filter(each ->
                            TableName.loose(original.columns().get(each).name()).equals(TableName.loose(wanted)))
                    .boxed()
                    .toList();
            int index = alike.size() == 1 ? alike.get(0) : original.indexOf(wanted);
            if (index < 0 && settings.columns().containsKey(field)) {
                throw new RefusedException(
                        "The origin's table " + original.name() + " has no column '" + wanted + "'.",
                        "Correct 'columns' under 'topics'.");
            }
            if (index >= 0 && done.add(index)) {
                Column column = columns.get(index);
                columns.set(index, new Column(field, column.type(), column.nullable(), column.sourceType()));
            }
        }
        return List.copyOf(columns);
    }
}
