package dev.instep.spi;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a pipeline that only some sources and targets take.
 *
 * @param data the folder of a site's queue, or of a hub's authority
 * @param collections all that a hub's sites may write
 * @param origin the database behind a pipeline's topics
 * @param consumerState the database that mirrors the pipeline's position
 */
public record Settings(
        @Nullable Path data,
        @Nullable Path credentials,
        List<String> collections,
        @Nullable Endpoint origin,
        Map<String, Topic> topics,
        @Nullable Endpoint consumerState) {
    public static final Settings NONE = new Settings(null, null, List.of(), null, Map.of(), null);

    /** Stands for the settings that decide which rows a topic gives. */
    public String reading(String from) {
        Topic topic = topics.getOrDefault(from, Topic.USUAL);
        return Arrays.asList(
                        origin == null ? null : List.of(origin.hosts(), origin.path()),
                        topic.format,
                        topic.primaryKey,
                        topic.deleteWhen,
                        topic.topic,
                        topic.table,
                        new TreeMap<>(topic.columns))
                .toString();
    }

    /**
     * How to read a topic.
     *
     * @param primaryKey empty where the records tell
     * @param deleteWhen of a flat topic, the condition that makes a record a delete
     * @param topic its name in Kafka, if the views call it by another
     * @param table the one table whose records count, as the origin names it
     * @param columns of a flat topic, the origin's column for each field that is not named like it
     * @param partial without an origin, views may be built from what retention has left of it
     */
    public record Topic(
            Format format,
            List<String> primaryKey,
            @Nullable String deleteWhen,
            @Nullable String topic,
            @Nullable String table,
            Map<String, String> columns,
            boolean partial) {
        public static final Topic USUAL = new Topic(Format.DEBEZIUM, List.of(), null, null, null, Map.of(), false);

        public enum Format {
            DEBEZIUM,
            CANAL,
            MAXWELL,
            FLAT
        }
    }
}
