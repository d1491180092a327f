package dev.instep.transport.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Context;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Settings;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.Partitions;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.Subscription;
import dev.instep.transport.kafka.client.KafkaUrl;
import dev.instep.transport.kafka.source.broker.Loss;
import dev.instep.transport.kafka.source.broker.Offsets;
import dev.instep.transport.kafka.source.broker.SourceBrokers;
import dev.instep.transport.kafka.source.log.GroupMember;
import dev.instep.transport.kafka.source.log.Replays;
import dev.instep.transport.kafka.source.log.TopicReader;
import dev.instep.transport.kafka.source.table.Binding;
import dev.instep.transport.kafka.source.table.Catalog;
import dev.instep.transport.kafka.source.value.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Topics as a database's log. Scans and reads go to the origin, or without one, to a replay of the topics.
 *
 * <p>The origin is ahead of its topics, so {@link #end()} does not cover what a read of it saw. A load still converges:
 * every change since the read's rows is yet to come in the topic, and a row's last record is either its final state or
 * is read from the origin again. A comparison, though, is exact only while the origin is quiet.
 */
final class KafkaSource implements Source, Partitions {
    private final String pipeline;
    private final Context context;
    private final SourceBrokers brokers;
    private final @Nullable Source origin;
    private final @Nullable OriginCommits commits;
    private final Catalog catalog;
    private final Replays replays;
    private volatile Predicate<TopicPartition> isMine = any -> true;
    private volatile @Nullable TopicReader reader;

    private KafkaSource(String pipeline, Context context, SourceBrokers brokers, @Nullable Source origin) {
        this.pipeline = pipeline;
        this.context = context;
        this.brokers = brokers;
        this.origin = origin;
        // PostgreSQL cannot tell an account which of its open transactions are logged, and waiting for all would stall.
        this.commits =
                origin != null && Origin.of(requireNonNull(context.settings().origin())) == Origin.MYSQL
                        ? new OriginCommits(origin)
                        : null;
        this.catalog = new Catalog(context, brokers, origin);
        this.replays = new Replays(brokers, catalog);
    }

    static Source open(Endpoint endpoint, String pipeline, Context context) {
        KafkaUrl url = new KafkaUrl(endpoint);
        List<String> topics = context.tables().stream()
                .map(from -> Catalog.topicOf(from, context.settings()))
                .distinct()
                .toList();
        Endpoint database = context.settings().origin();
        SourceBrokers brokers = new SourceBrokers(url, topics);
        try {
            return new KafkaSource(pipeline, context, brokers, database == null ? null : context.openSource(database));
        } catch (RuntimeException e) {
            brokers.close();
            throw e;
        }
    }

    @Override
    public List<Problem> check(List<Table> tables) {
        List<Problem> problems = new ArrayList<>(commits == null ? List.of() : commits.check());
        Offsets existing = brokers.existing();
        for (Table table : tables) {
            Binding binding = catalog.binding(table);
            problems.addAll(binding.problems());
            problems.addAll(catalog.checkDeletes(binding));
            if (!existing.topics().containsKey(binding.topic())) {
                problems.add(Problem.warning(
                        "There is no topic " + binding.topic()
                                + " yet, so its views stay as they are loaded until it appears.",
                        "If that is a misspelling, correct 'from'."));
            } else if (origin == null) {
                // Only a load or a repair is refused for this.
                replays.whyIncomplete(binding).ifPresent(why -> problems.add(Problem.warning(why.cause(), why.cure())));
            }
        }
        context.settings().topics().keySet().stream()
                .filter(name -> !context.tables().contains(name))
                .forEach(name -> problems.add(Problem.warning(
                        "No view reads " + name + ", which 'topics' lists.",
                        "Name it in a view's 'from', or remove it.")));
        return problems;
    }

    @Override
    public List<String> tableNames() {
        return context.tables();
    }

    @Override
    public Table describe(String name, List<String> fields) {
        return catalog.describe(name, fields);
    }

    @Override
    public long estimateRows(Table table) {
        Binding binding = catalog.binding(table);
        if (origin != null) {
            return origin.estimateRows(requireNonNull(binding.original()));
        }
        Offsets topic = brokers.existing().only(List.of(binding.topic()));
        Offsets start = brokers.start(topic);
        Offsets end = brokers.end(topic);
        return topic.partitions().stream()
                .mapToLong(each -> end.at(each) - start.at(each))
                .sum();
    }

    @Override
    public Offsets end() {
        Offsets end = brokers.end(brokers.existing());
        return end.map(each -> isMine.test(each) ? end.at(each) : Offsets.UNSEEN);
    }

    @Override
    public Position position(String text) {
        return Offsets.parse(text);
    }

    @Override
    public Optional<String> whyLost(Position position) {
        Offsets offsets = ((Offsets) position).only(brokers.topics());
        // A topic that the position lacks is either new to the file, or read from its start, which the reader checks.
        Offsets existing = brokers.existing().only(offsets.topics().keySet());
        return whyLost(offsets, existing);
    }

    private Optional<String> whyLost(Offsets offsets, Offsets existing) {
        Offsets end = brokers.end(existing);
        Optional<Loss> loss = Loss.ofTopics(offsets, existing)
                .or(() -> Loss.ofOffsets(offsets, brokers.start(existing), end, isMine));
        // Without an origin, views hold nothing of a partition that was never read, so it has no deletes to miss.
        Predicate<TopicPartition> held = isMine.and(each -> origin != null || offsets.at(each) > 0);
        return loss.map(this::healable)
                .or(() -> Loss.ofDeletes(offsets, end, held, brokers).map(Loss::why));
    }

    /** Gives the reason to repair, and refuses if a repair could not make up for the loss. */
    private String healable(Loss lost) {
        if (origin == null && !isPartial(lost.topic())) {
            throw new RefusedException(
                    "Changes were lost before they were read: " + lost.why() + ".",
                    "Set 'origin' to the database behind the topic, which heals the views; or, to keep only the rows that"
                            + " the topic still has, give it 'partial: true' under 'topics'.");
        }
        return lost.why();
    }

    private boolean isPartial(String topic) {
        Settings settings = context.settings();
        return context.tables().stream()
                .filter(from -> Catalog.topicOf(from, settings).equals(topic))
                .allMatch(from -> settings.topics()
                        .getOrDefault(from, Settings.Topic.USUAL)
                        .partial());
    }

    @Override
    public Position prepare(List<Table> tables, @Nullable Position resume) {
        if (resume != null) {
            return ((Offsets) resume).only(brokers.topics());
        }
        if (origin == null) {
            RefusedException.throwIfFatal(tables.stream()
                    .flatMap(table -> replays.whyIncomplete(catalog.binding(table)).stream())
                    .toList());
        }
        return end();
    }

    @Override
    public Position renew(Position from, List<Table> tables) {
        return origin == null
                ? from
                : ((Offsets) from)
                        .renewed(
                                tables.stream()
                                        .map(table -> catalog.binding(table).topic())
                                        .toList(),
                                System.currentTimeMillis());
    }

    @Override
    public LogReader follow(Position from, List<Subscription> subscriptions) {
        TopicReader started =
                new TopicReader(brokers, catalog, (Offsets) from, subscriptions, isMine, this::whyLost, this::healable);
        reader = started;
        return started;
    }

    @Override
    public Optional<String> obstacle() {
        return Optional.ofNullable(reader).flatMap(TopicReader::obstacle);
    }

    /** A replay reads to the topic's end, so only an origin can be behind. */
    @Override
    public void awaitVisible(Position position) {
        if (commits != null) {
            commits.await();
        }
    }

    /** A database shows a commit before it acknowledges it. */
    @Override
    public void awaitAcknowledged(Position position) {}

    @Override
    public Chunk scan(Selection selection, @Nullable String cursor, int limit) {
        if (origin == null) {
            return replays.scan(selection, cursor, limit);
        }
        Chunk chunk = origin.scan(inOrigin(selection), cursor, limit);
        catalog.distrustChanges(selection.table(), System.currentTimeMillis());
        return chunk;
    }

    @Override
    public List<Row> read(Selection selection, List<Integer> columns, List<Row> values) {
        if (origin != null) {
            return origin.read(inOrigin(selection), columns, values);
        }
        if (!columns.equals(selection.table().key())) {
            throw noOrigin();
        }
        return replays.read(selection, values);
    }

    /** Replaying a topic is no bounded read. */
    @Override
    public Optional<List<Row>> readAtMost(Selection selection, List<Integer> columns, List<Row> values, int limit) {
        if (origin == null) {
            throw noOrigin();
        }
        return origin.readAtMost(inOrigin(selection), columns, values, limit);
    }

    private Selection inOrigin(Selection selection) {
        return catalog.binding(selection.table()).inOrigin(selection);
    }

    private static RefusedException noOrigin() {
        return new RefusedException("Topics cannot be asked for a row.", "Set 'origin' to the database behind them.");
    }

    @Override
    public boolean mergesChanges() {
        return false;
    }

    @Override
    public Optional<Partitions> partitions() {
        return Optional.of(this);
    }

    @Override
    public List<String> names() {
        return brokers.existing().partitions().stream()
                .map(TopicPartition::toString)
                .toList();
    }

    @Override
    public Position furthest(Position one, Position other) {
        return ((Offsets) one).furthest((Offsets) other);
    }

    @Override
    public void keepTo(List<String> names) {
        Set<String> mine = Set.copyOf(names);
        isMine = partition -> mine.contains(partition.toString());
    }

    @Override
    public Membership join(String group, Runnable changed) {
        return new GroupMember(brokers.url(), "instep." + pipeline + "." + group, brokers.topics(), changed);
    }

    @Override
    public void close() {
        brokers.close();
        replays.close();
        if (origin != null) {
            origin.close();
        }
    }
}
