package dev.instep.transport.kafka.source.table;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Context;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Settings;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.transport.kafka.source.broker.SourceBrokers;
import dev.instep.transport.kafka.source.format.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out which table a topic stands for. Thread-safe. */
public final class Catalog {
    private static final Column DOCUMENT = new Column("$document", ColumnType.JSON, false, "record");

    private static final int GLANCE = 100;

    private final Context context;
    private final SourceBrokers brokers;
    private final @Nullable OriginTables origin;
    private final Map<String, Sample> samples = new ConcurrentHashMap<>();
    private final Map<String, AtomicLong> distrustedUntilMs = new ConcurrentHashMap<>();
    /** By table, the column defaults that its latest decoder goes by. */
    private final Map<String, Map<String, String>> defaults = new ConcurrentHashMap<>();

    private final Map<Table, Binding> bindings = new ConcurrentHashMap<>();

    public Catalog(Context context, SourceBrokers brokers, @Nullable Source origin) {
        this.context = context;
        this.brokers = brokers;
        this.origin = origin == null
                ? null
                : new OriginTables(origin, requireNonNull(context.settings().origin()));
    }

    /** The topic that a view's {@code from} stands for. */
    public static String topicOf(String from, Settings settings) {
        String topic = Objects.requireNonNullElse(settingsOf(from, settings).topic(), from);
        if (!topic.matches("[A-Za-z0-9._-]{1,249}") || topic.matches("\\.\\.?")) {
            throw new RefusedException(
                    "'" + topic + "' cannot be the name of a topic.",
                    "Use only letters, digits, '.', '_' and '-'; under 'topics', 'topic' gives another name's topic.");
        }
        return topic;
    }

    private static Settings.Topic settingsOf(String from, Settings settings) {
        return settings.topics().getOrDefault(from, Settings.Topic.USUAL);
    }

    public Table describe(String from, List<String> fields) {
        Settings.Topic settings = settingsOf(from, context.settings());
        String topic = topicOf(from, context.settings());
        IntFunction<Optional<Sample>> sample = most -> sample(from, topic, settings, most);
        Binding binding = origin == null
                ? fromRecords(
                        from,
                        topic,
                        settings,
                        fields,
                        sample.apply(Integer.MAX_VALUE).orElseThrow(() -> waitingFor(topic, settings)))
                : origin.bind(from, topic, settings, fields, sample);
        bindings.put(binding.table(), binding);
        return binding.table();
    }

    /** The binding of a table that this or an earlier link described. */
    public Binding binding(Table table) {
        if (!bindings.containsKey(table)) {
            int named = table.document() == Table.NO_DOCUMENT ? table.columns().size() : table.document();
            describe(
                    table.name(),
                    table.columns().subList(0, named).stream().map(Column::name).toList());
        }
        return Optional.ofNullable(bindings.get(table))
                .orElseThrow(
                        () -> new UnavailableException("The table behind " + table.name() + " has just been altered."));
    }

    /** What speaks against a flat topic's way of deleting. With an origin, nothing else reads a record before a run does. */
    public List<Problem> checkDeletes(Binding binding) {
        Settings.Topic settings = binding.settings();
        if (settings.format() != Settings.Topic.Format.FLAT) {
            return List.of();
        }
        if (settings.deleteWhen() == null) {
            return List.of(Problem.warning(
                    "The flat topic " + binding.topic() + " has no 'delete_when', so only a tombstone deletes a row.",
                    "Add it, if some of its records stand for deletes."));
        }
        try {
            sample(binding.table().name(), binding.topic(), settings, GLANCE);
            return List.of();
        } catch (RefusedException oldestAreUnreadable) {
            return oldestAreUnreadable.problems().stream()
                    .map(problem -> Problem.warning(problem.cause(), problem.cure()))
                    .toList();
        }
    }

    /** Whether the origin's table is no longer as it was bound. An origin that is down stops no reading. */
    public boolean hasChanged(Binding binding) {
        try {
            return origin != null
                    && (origin.hasChanged(requireNonNull(binding.original()))
                            || !origin.defaults(binding)
                                    .equals(defaults.get(binding.table().name())));
        } catch (UnavailableException e) {
            return false;
        }
    }

    public Decoder decoder(Selection selection, List<Integer> oldColumns, boolean everyChange) {
        Binding binding = binding(selection.table());
        Cells cells = origin == null ? new RecordCells(binding) : originCells(binding, origin);
        return new Decoder(
                binding,
                Message.of(binding.settings(), context),
                new Rows(binding, cells),
                selection.columns(),
                oldColumns,
                everyChange,
                distrust(binding.table()));
    }

    private Cells originCells(Binding binding, OriginTables tables) {
        Map<String, String> present = tables.defaults(binding);
        defaults.put(binding.table().name(), present);
        return new OriginCells(binding, tables.kind(), present);
    }

    /**
     * A change that was committed by this time, and comes only later, may be older than a row that the origin has given, or
     * have an earlier layout. So such a row is taken from the origin, not from its record.
     */
    public void distrustChanges(Table table, long untilMs) {
        if (origin != null) {
            distrust(table).accumulateAndGet(untilMs, Math::max);
        }
    }

    private AtomicLong distrust(Table table) {
        return distrustedUntilMs.computeIfAbsent(table.name(), unused -> new AtomicLong());
    }

    private Optional<Sample> sample(String from, String topic, Settings.Topic settings, int mostRecords) {
        if (!samples.containsKey(from)) {
            boolean named = settings.table() != null && settings.format() != Settings.Topic.Format.FLAT;
            TableName wanted = named ? TableName.parse(requireNonNull(settings.table())) : TableName.ANY;
            Sample.read(brokers, topic, Message.of(settings, context), wanted, mostRecords)
                    .ifPresent(found -> samples.putIfAbsent(from, found));
        }
        return Optional.ofNullable(samples.get(from));
    }

    static UnavailableException waitingFor(String topic, Settings.Topic settings) {
        return new UnavailableException(
                "Waiting for the first row" + (settings.table() == null ? "" : " of " + settings.table())
                        + " in the topic " + topic + ", which tells what its rows are like.");
    }

    /** As for a collection: the key, a column for each field that a view names, and the whole row. */
    private static Binding fromRecords(
            String from, String topic, Settings.Topic settings, List<String> fields, Sample sample) {
        List<String> key = settings.primaryKey().isEmpty() ? sample.key() : settings.primaryKey();
        if (key.isEmpty()) {
            throw new RefusedException(
                    "The records of the topic " + topic + " do not tell their primary key.",
                    "Give it under 'topics', as in " + from + ": {primary_key: [id]}, or set 'origin'.");
        }
        List<Column> columns = new ArrayList<>();
        for (String name : key) {
            ColumnType type = sample.fields().getOrDefault(name, ColumnType.ANY);
            if (type == ColumnType.ANY || type == ColumnType.JSON) {
                throw new RefusedException(
                        "The oldest row of the topic " + topic + " has no single value in the key's field '" + name
                                + "'.",
                        "Correct 'primary_key'. The row's fields are: "
                                + String.join(", ", sample.fields().keySet()) + ".");
            }
            columns.add(new Column(name, type, false, type.name().toLowerCase(Locale.ROOT)));
        }
        List<Problem> problems = new ArrayList<>();
        for (String name :
                fields.stream().distinct().filter(field -> !key.contains(field)).toList()) {
            columns.add(new Column(name, ColumnType.ANY, true, "field"));
            if (!sample.fields().containsKey(name) && !sample.fields().containsKey(name.split("\\.", -1)[0])) {
                problems.add(Problem.warning(
                        "The oldest row of the topic " + topic + " has no field '" + name
                                + "', and a missing field is null.",
                        "If that is a misspelling, the row's fields are: "
                                + String.join(", ", sample.fields().keySet()) + "."));
            }
        }
        columns.add(DOCUMENT);
        Table table = new Table(
                from,
                List.copyOf(columns),
                IntStream.range(0, key.size()).boxed().toList(),
                List.of(),
                List.of(),
                columns.size() - 1);
        return new Binding(table, topic, settings, null, sample.table(), sample.documents(), problems);
    }
}
