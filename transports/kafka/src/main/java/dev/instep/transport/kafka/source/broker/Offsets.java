package dev.instep.transport.kafka.source.broker;

import dev.instep.spi.RefusedException;
import dev.instep.spi.source.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * The next offset to read in each partition of some topics. Its text is its version and then each topic's name, id and
 * places, and then the times, as in {@code 1;orders:Zm9v:12@3,0,7@2;orders<1767323045000}.
 *
 * @param renewedAtMs when each topic's table last had a new layout; changes from before that may be yet to come
 */
public record Offsets(SortedMap<String, Topic> topics, SortedMap<String, Long> renewedAtMs) implements Position {
    /** Stands for a partition that was added to a known topic and has not given a record yet. */
    public static final long UNSEEN = -1;

    private static final String VERSION = "1";

    public Offsets(SortedMap<String, Topic> topics) {
        this(topics, new TreeMap<>());
    }

    /**
     * Where a partition goes on.
     *
     * @param epoch the leader's epoch at the record before, if known. It shows a log that was cut short and has grown again.
     */
    public record Place(long offset, Optional<Integer> epoch) {
        public Place(long offset) {
            this(offset, Optional.empty());
        }

        private static Place parse(String text) {
            String[] parts = text.split("@", 2);
            return new Place(
                    Long.parseLong(parts[0]),
                    Stream.of(parts).skip(1).map(Integer::valueOf).findFirst());
        }

        public Place furthest(Place other) {
            return other.offset > offset || (other.offset == offset && epoch.isEmpty()) ? other : this;
        }

        private String text() {
            return offset + epoch.map(known -> "@" + known).orElse("");
        }
    }

    /** One topic. Its id tells it from an earlier one of the same name. */
    public record Topic(String id, List<Place> places) {
        private Place place(int partition) {
            return partition < places.size() ? places.get(partition) : new Place(UNSEEN);
        }

        private long at(int partition) {
            return place(partition).offset;
        }

        private boolean covers(Topic other) {
            return id.equals(other.id)
                    && IntStream.range(0, other.places.size())
                            .allMatch(each -> Math.max(0, at(each)) >= other.at(each));
        }

        private boolean isAtStart() {
            return places.stream().allMatch(place -> place.offset <= 0);
        }

        private Topic furthest(Topic later) {
            if (!id.equals(later.id)) {
                return later;
            }
            return new Topic(
                    id,
                    IntStream.range(0, Math.max(places.size(), later.places.size()))
                            .mapToObj(each -> place(each).furthest(later.place(each)))
                            .toList());
        }
    }

    public static Offsets parse(String text) {
        String[] parts = text.split(";", -1);
        if (parts[0].matches("[0-9]+") && !parts[0].equals(VERSION)) {
            throw new RefusedException(
                    "The stored offsets have the format " + parts[0] + ", and this Instep knows " + VERSION + ".",
                    "Upgrade Instep.");
        }
        SortedMap<String, Topic> topics = new TreeMap<>();
        SortedMap<String, Long> renewedAtMs = new TreeMap<>();
        for (int i = 1; i < parts.length; i++) {
            String[] words = parts[i].split("[:<]", -1);
            if (words.length == 2) {
                renewedAtMs.put(words[0], Long.valueOf(words[1]));
            } else if (words.length == 3) {
                topics.put(
                        words[0],
                        new Topic(
                                words[1],
                                Stream.of(words[2].split(",", -1))
                                        .map(Place::parse)
                                        .toList()));
            }
        }
        if (!parts[0].equals(VERSION) || topics.size() + renewedAtMs.size() != parts.length - 1) {
            throw new IllegalArgumentException("Not Kafka's offsets: " + text);
        }
        return new Offsets(topics, renewedAtMs);
    }

    /** {@link #UNSEEN} for a partition that it does not know. */
    public long at(TopicPartition partition) {
        return place(partition).offset;
    }

    public Place place(TopicPartition partition) {
        Topic topic = topics.get(partition.topic());
        return topic == null ? new Place(UNSEEN) : topic.place(partition.partition());
    }

    public List<TopicPartition> partitions() {
        List<TopicPartition> all = new ArrayList<>();
        topics.forEach((name, topic) ->
                IntStream.range(0, topic.places.size()).forEach(each -> all.add(new TopicPartition(name, each))));
        return all;
    }

    /** The same topics, with each partition's offset from a function. */
    public Offsets map(ToLongFunction<TopicPartition> offset) {
        return mapPlaces(each -> new Place(offset.applyAsLong(each)));
    }

    public Offsets mapPlaces(Function<TopicPartition, Place> place) {
        SortedMap<String, Topic> mapped = new TreeMap<>();
        topics.forEach((name, topic) -> mapped.put(
                name,
                new Topic(
                        topic.id,
                        IntStream.range(0, topic.places.size())
                                .mapToObj(each -> place.apply(new TopicPartition(name, each)))
                                .toList())));
        return new Offsets(mapped, renewedAtMs);
    }

    public Offsets only(Collection<String> names) {
        SortedMap<String, Topic> kept = new TreeMap<>(topics);
        kept.keySet().retainAll(names);
        SortedMap<String, Long> times = new TreeMap<>(renewedAtMs);
        times.keySet().retainAll(names);
        return new Offsets(kept, times);
    }

    public Offsets renewed(Collection<String> names, long nowMs) {
        SortedMap<String, Long> times = new TreeMap<>(renewedAtMs);
        names.forEach(name -> times.put(name, nowMs));
        return new Offsets(topics, times);
    }

    public Offsets furthest(Offsets later) {
        SortedMap<String, Topic> merged = new TreeMap<>(topics);
        later.topics.forEach((name, topic) -> merged.merge(name, topic, Topic::furthest));
        SortedMap<String, Long> times = new TreeMap<>(renewedAtMs);
        later.renewedAtMs.forEach((name, atMs) -> times.merge(name, atMs, Math::max));
        return new Offsets(merged, times);
    }

    @Override
    public boolean covers(Position other) {
        return other instanceof Offsets offsets
                && offsets.topics.entrySet().stream().allMatch(theirs -> {
                    Topic ours = topics.get(theirs.getKey());
                    return ours == null ? theirs.getValue().isAtStart() : ours.covers(theirs.getValue());
                });
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(VERSION);
        topics.forEach((name, topic) -> {
            text.append(';').append(name).append(':').append(topic.id);
            for (int each = 0; each < topic.places.size(); each++) {
                text.append(each == 0 ? ':' : ',').append(topic.place(each).text());
            }
        });
        renewedAtMs.forEach(
                (name, atMs) -> text.append(';').append(name).append('<').append(atMs));
        return text.toString();
    }
}
