package dev.instep.transport.kafka.source.broker;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.UnavailableException;
import dev.instep.transport.kafka.client.Brokers;
import dev.instep.transport.kafka.client.KafkaUrl;
import dev.instep.transport.kafka.client.Polling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks the brokers about a pipeline's topics, and makes consumers of them. Thread-safe. */
public final class SourceBrokers extends Brokers {
    public static final int TIMEOUT_MS = 10_000;

    private static final Map<String, Integer> TIMEOUTS =
            Map.of("default.api.timeout.ms", TIMEOUT_MS, "request.timeout.ms", TIMEOUT_MS);

    /** Kafka's default for {@code delete.retention.ms}. */
    private static final long USUAL_TOMBSTONE_MS = 86_400_000;

    private final List<String> topics;

    public SourceBrokers(KafkaUrl url, List<String> topics) {
        super(url, TIMEOUTS);
        this.topics = topics;
    }

    /** The topics that the pipeline follows, whether or not they exist. */
    public List<String> topics() {
        return topics;
    }

    /** The topics that exist, with every partition at offset 0. */
    public Offsets existing() {
        SortedMap<String, Offsets.Topic> found = new TreeMap<>();
        descriptions(topics)
                .forEach((name, topic) -> found.put(
                        name,
                        new Offsets.Topic(
                                topic.topicId().toString(),
                                Collections.nCopies(topic.partitions().size(), new Offsets.Place(0)))));
        return new Offsets(found);
    }

    /** The end of all that is written, transactions that are still open included: their writers may have seen them commit. */
    public Offsets end(Offsets of) {
        return offsets(of, OffsetSpec.latest());
    }

    /** The oldest offsets that retention has left. */
    public Offsets start(Offsets of) {
        return offsets(of, OffsetSpec.earliest());
    }

    /** The first offsets of records that are no older than a time; -1 where there is none. */
    Offsets since(Offsets of, long epochMs) {
        return offsets(of, OffsetSpec.forTimestamp(epochMs));
    }

    private Offsets offsets(Offsets of, OffsetSpec which) {
        Map<TopicPartition, Long> found = offsets(of.partitions(), which, IsolationLevel.READ_UNCOMMITTED);
        return of.map(partition -> requireNonNull(found.get(partition)));
    }

    /** How long a compacted topic keeps a delete; nothing for a topic that is not compacted. */
    OptionalLong tombstoneLifeMs(String topic) {
        Config config = unless(AuthorizationException.class, config(ConfigResource.Type.TOPIC, topic))
                .orElse(null);
        if (config == null) {
            return OptionalLong.of(USUAL_TOMBSTONE_MS);
        }
        return config.get("cleanup.policy").value().contains("compact")
                ? OptionalLong.of(
                        Long.parseLong(config.get("delete.retention.ms").value()))
                : OptionalLong.empty();
    }

    /** The committed record at an offset that has been read past, if there is one and it is still kept. */
    public Optional<ConsumerRecord<byte[], byte[]>> recordAt(TopicPartition partition, long offset) {
        if (offset < 0) {
            return Optional.empty();
        }
        List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
        KafkaConsumer<byte[], byte[]> consumer = consumer();
        try {
            consumer.assign(List.of(partition));
            consumer.seek(partition, offset);
            boolean reached = Polling.toEnds(consumer, Map.of(partition, offset + 1), TIMEOUT_MS, records -> {
                found.addAll(records.records(partition));
                return true;
            });
            if (!reached) {
                throw new UnavailableException("The topic " + partition.topic() + " gives no records.");
            }
            return found.stream().filter(record -> record.offset() == offset).findFirst();
        } catch (OffsetOutOfRangeException removed) {
            return Optional.empty();
        } finally {
            abandon(consumer);
        }
    }

    /** A consumer of committed records, for the caller to assign and to close. */
    public KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Integer> settings = new HashMap<>(TIMEOUTS);
        settings.put("fetch.max.bytes", 16 << 20);
        settings.put("receive.buffer.bytes", -1);
        return newConsumer(settings);
    }
}
