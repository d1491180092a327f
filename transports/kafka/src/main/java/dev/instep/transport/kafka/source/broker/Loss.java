package dev.instep.transport.kafka.source.broker;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/** Why a topic cannot be followed on from some offsets. */
public record Loss(String topic, String why) {
    /** A topic of the position that was deleted, and perhaps made again. */
    public static Optional<Loss> ofTopics(Offsets position, Offsets existing) {
        return position.topics().entrySet().stream()
                .filter(known -> {
                    Offsets.Topic now = existing.topics().get(known.getKey());
                    return now == null || !now.id().equals(known.getValue().id());
                })
                .findFirst()
                .map(known -> new Loss(
                        known.getKey(),
                        "the topic " + known.getKey() + " was deleted"
                                + (existing.topics().containsKey(known.getKey()) ? " and made again" : "")));
    }

    /** A partition whose next offset is no longer in it. */
    public static Optional<Loss> ofOffsets(
            Offsets position, Offsets start, Offsets end, Predicate<TopicPartition> read) {
        return start.partitions().stream()
                .filter(read)
                .filter(each -> Math.max(0, position.at(each)) < start.at(each) || position.at(each) > end.at(each))
                .findFirst()
                .map(each -> new Loss(
                        each.topic(),
                        "partition " + each.partition() + " of the topic " + each.topic()
                                + " now runs from offset " + start.at(each) + " to " + end.at(each) + ", and offset "
                                + Math.max(0, position.at(each)) + " is the next to read"));
    }

    /** A partition whose last records were lost after they had been read. Others may have their offsets now. */
    public static Loss ofTail(TopicPartition partition) {
        return new Loss(
                partition.topic(),
                "partition " + partition.partition() + " of the topic " + partition.topic()
                        + " was cut short, by a power loss or an unclean election");
    }

    /** A compacted partition whose unread records are so old that the deletes among them may be gone. */
    public static Optional<Loss> ofDeletes(
            Offsets position, Offsets end, Predicate<TopicPartition> read, SourceBrokers brokers) {
        for (String topic : position.topics().keySet()) {
            Offsets one = end.only(List.of(topic));
            List<TopicPartition> behind = one.partitions().stream()
                    .filter(read.and(each -> position.at(each) >= 0 && position.at(each) < end.at(each)))
                    .toList();
            long now = System.currentTimeMillis();
            long lifeMs =
                    behind.isEmpty() ? now : brokers.tombstoneLifeMs(topic).orElse(now);
            if (lifeMs < now) {
                Offsets young = brokers.since(one, now - lifeMs);
                if (behind.stream().anyMatch(each -> young.at(each) < 0 || young.at(each) > position.at(each))) {
                    return Optional.of(new Loss(
                            topic,
                            "compaction may have removed deletes from the topic " + topic + " before they were read"));
                }
            }
        }
        return Optional.empty();
    }
}
