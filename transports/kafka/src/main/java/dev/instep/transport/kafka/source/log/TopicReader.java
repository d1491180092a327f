package dev.instep.transport.kafka.source.log;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Problem;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.LogReader;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import dev.instep.transport.kafka.client.Brokers;
import dev.instep.transport.kafka.source.broker.Loss;
import dev.instep.transport.kafka.source.broker.Offsets;
import dev.instep.transport.kafka.source.broker.SourceBrokers;
import dev.instep.transport.kafka.source.json.UnreadableException;
import dev.instep.transport.kafka.source.table.Catalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows topics from some offsets on. Each poll is one transaction, whose position has the offsets behind it. A record
 * that cannot be read stops its partition there, and the others go on.
 */
public final class TopicReader implements LogReader {
    private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
    private static final long POLL_MS = 1000;
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final SourceBrokers brokers;
    private final Catalog catalog;
    private final List<Subscription> subscriptions;
    private final Predicate<TopicPartition> isMine;
    private final Function<Offsets, Optional<String>> whyLost;
    private final Function<Loss, String> healable;
    private final Map<String, List<Feed>> feeds = new HashMap<>();
    private final Map<TopicPartition, Offsets.Place> places = new HashMap<>();
    private final Set<TopicPartition> begun = new HashSet<>();
    private final Map<TopicPartition, Problem> stopped = new LinkedHashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private Offsets position;
    private volatile @Nullable KafkaConsumer<byte[], byte[]> polling;
    private volatile @Nullable String obstacle;

    /**
     * Makes a reader that has not connected yet.
     *
     * @param whyLost as {@link Source#whyLost}
     * @param healable gives the reason to repair after a loss, or refuses to go on
     */
    public TopicReader(
            SourceBrokers brokers,
            Catalog catalog,
            Offsets from,
            List<Subscription> subscriptions,
            Predicate<TopicPartition> isMine,
            Function<Offsets, Optional<String>> whyLost,
            Function<Loss, String> healable) {
        this.healable = healable;
        this.brokers = brokers;
        this.catalog = catalog;
        this.position = from;
        this.subscriptions = subscriptions;
        this.isMine = isMine;
        this.whyLost = whyLost;
    }

    /** The records that have stopped their partitions. Callable from any thread. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    @Override
    public void read(LogSink sink) {
        KafkaConsumer<byte[], byte[]> consumer = brokers.consumer();
        polling = consumer;
        try {
            for (int index = 0; index < subscriptions.size(); index++) {
                Feed feed = new Feed(index, subscriptions.get(index), position, catalog, sink);
                feeds.computeIfAbsent(feed.binding().topic(), topic -> new ArrayList<>())
                        .add(feed);
            }
            follow(consumer, sink);
        } catch (LogTruncationException e) {
            throwIfLost();
            throw new LogLostException(
                    healable.apply(Loss.ofTail(e.partitions().iterator().next())));
        } catch (InvalidOffsetException e) {
            throwIfLost();
            throw brokers.failures().of(e);
        } catch (KafkaException e) {
            if (isOpen()) {
                throw brokers.failures().of(e);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Brokers.abandon(consumer);
        }
    }

    private void follow(KafkaConsumer<byte[], byte[]> consumer, LogSink sink) throws InterruptedException {
        long lookedAt = System.nanoTime() - LOOK_NANOS;
        while (isOpen()) {
            long writtenAtMs = 0;
            if (System.nanoTime() - lookedAt >= LOOK_NANOS) {
                Offsets before = position;
                look(consumer);
                lookedAt = System.nanoTime();
                if (!position.equals(before)) {
                    sink.commit(position, 0);
                }
            }
            if (!places.isEmpty()) {
                writtenAtMs = poll(consumer);
            } else if (closed.await(POLL_MS, TimeUnit.MILLISECONDS)) {
                return;
            }
            sink.commit(position, writtenAtMs);
        }
    }

    /** Gives the time of the oldest partition's last record, or 0 if there was none. */
    private long poll(KafkaConsumer<byte[], byte[]> consumer) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(POLL_MS));
        long writtenAtMs = 0;
        for (TopicPartition partition : records.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> some = records.records(partition);
            take(consumer, partition, some);
            long lastMs = Math.max(0, some.get(some.size() - 1).timestamp());
            writtenAtMs = writtenAtMs == 0 ? lastMs : Math.min(writtenAtMs, lastMs);
        }
        // The consumer also moves past gaps, aborted records and the markers of transactions.
        records.nextOffsets().forEach((partition, next) -> {
            if (!stopped.containsKey(partition)) {
                reach(partition, new Offsets.Place(next.offset(), next.leaderEpoch()));
            }
        });
        if (!records.nextOffsets().isEmpty()) {
            advance();
        }
        return writtenAtMs;
    }

    private void take(
            KafkaConsumer<byte[], byte[]> consumer,
            TopicPartition partition,
            List<ConsumerRecord<byte[], byte[]>> records) {
        List<Feed> readers = feedsOf(partition);
        int partitions = requireNonNull(position.topics().get(partition.topic()))
                .places()
                .size();
        if (begun.add(partition)
                && records.get(0).value() == null
                && readers.stream().anyMatch(Feed::takesEveryChange)) {
            brokers.recordAt(partition, requireNonNull(places.get(partition)).offset() - 1)
                    .ifPresent(last -> readers.forEach(feed -> feed.recall(last, partitions)));
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                for (int i = 0; i < readers.size(); i++) {
                    readers.get(i).read(record, partition, partitions);
                }
            } catch (UnreadableException e) {
                consumer.pause(List.of(partition));
                reach(partition, new Offsets.Place(record.offset(), record.leaderEpoch()));
                stop(partition, e.at(record.topic(), record.partition(), record.offset()));
                return;
            }
            for (int i = 0; i < readers.size(); i++) {
                readers.get(i).give();
            }
        }
    }

    private void advance() {
        position = position.mapPlaces(each -> places.getOrDefault(each, position.place(each)));
    }

    private void reach(TopicPartition partition, Offsets.Place place) {
        Offsets.Place earlier = place.offset() == 0 ? null : places.put(partition, place);
        if (earlier != null && earlier.offset() == Offsets.UNSEEN) {
            feedsOf(partition)
                    .forEach(feed ->
                            feed.outdate("partitions were added to its topic, so rows have moved between them"));
        }
    }

    private void stop(TopicPartition partition, Problem problem) {
        LOG.error("{} That partition is stopped there. {}", problem.cause(), problem.cure());
        stopped.put(partition, problem);
        obstacle = stopped.values().stream().map(Problem::cause).collect(Collectors.joining(" "))
                + (stopped.size() == 1 ? " That partition is" : " Those partitions are") + " stopped there. "
                + problem.cure();
    }

    /** Notices what no record tells: topics that come and go, partitions that are added, and tables that are altered. */
    private void look(KafkaConsumer<byte[], byte[]> consumer) {
        Offsets existing = brokers.existing().only(feeds.keySet());
        if (!stopped.isEmpty()
                || Loss.ofTopics(position.only(feeds.keySet()), existing).isPresent()) {
            throwIfLost();
        }
        Offsets known = position;
        position = known.furthest(existing.map(each -> known.topics().containsKey(each.topic()) ? Offsets.UNSEEN : 0));
        List<TopicPartition> added = existing.partitions().stream()
                .filter(isMine.and(each -> !places.containsKey(each)))
                .toList();
        if (!added.isEmpty()) {
            for (TopicPartition partition : added) {
                long wanted = feedsOf(partition).stream()
                        .mapToLong(feed -> feed.firstWanted(partition))
                        .min()
                        .orElseThrow();
                places.put(partition, position.place(partition).furthest(new Offsets.Place(wanted)));
            }
            consumer.assign(places.keySet());
            for (TopicPartition partition : added) {
                Offsets.Place place = requireNonNull(places.get(partition));
                consumer.seek(partition, new OffsetAndMetadata(Math.max(0, place.offset()), place.epoch(), ""));
            }
            advance();
        }
        feeds.values().stream()
                .flatMap(List::stream)
                .filter(feed -> catalog.hasChanged(feed.binding()))
                .forEach(feed -> feed.outdate("its table in the origin was altered"));
    }

    private void throwIfLost() {
        whyLost.apply(position).ifPresent(why -> {
            throw new LogLostException(why);
        });
    }

    private List<Feed> feedsOf(TopicPartition partition) {
        return requireNonNull(feeds.get(partition.topic()));
    }

    private boolean isOpen() {
        return closed.getCount() > 0;
    }

    @Override
    public void close() {
        closed.countDown();
        KafkaConsumer<byte[], byte[]> consumer = polling;
        if (consumer != null) {
            consumer.wakeup();
        }
    }
}
