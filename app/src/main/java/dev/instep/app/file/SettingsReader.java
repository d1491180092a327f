package dev.instep.app.file;

import dev.instep.engine.filter.Where;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Settings;
import dev.instep.spi.target.Traits;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a pipeline that only some sources and targets take. */
record SettingsReader(
        Section pipeline,
        Path folder,
        @Nullable Endpoint source,
        @Nullable Endpoint target) {
    static final List<String> TOPIC_KEYS =
            List.of("format", "primary_key", "delete_when", "topic", "table", "columns", "partial");
    private static final String KAFKA = "kafka";

    Settings read() {
        boolean hub = is(source, PipelineSpec.HUB_SCHEME);
        boolean site = is(target, PipelineSpec.HUB_SCHEME);
        boolean fromTopics = is(source, KAFKA);
        return new Settings(
                only(hub || site, "data", hub ? "hub-data" : "site-data", "a hub:// source or target")
                        .map(path -> path.path(folder))
                        .orElse(null),
                only(site, "credentials", "berlin.site", "a hub:// target")
                        .map(path -> path.path(folder))
                        .orElse(null),
                only(hub, "collections", "[orders]", "a hub:// source")
                        .map(Setting::names)
                        .orElse(List.of()),
                only(fromTopics, "origin", null, "a kafka:// source")
                        .map(url -> url.url(folder))
                        .orElse(null),
                only(fromTopics, "topics", null, "a kafka:// source")
                        .map(SettingsReader::topics)
                        .orElse(Map.of()),
                only(!hub, "consumer_state", null, "views")
                        .map(url -> sqlUrl(url, folder))
                        .orElse(null));
    }

    private static @Nullable Endpoint sqlUrl(Setting setting, Path folder) {
        Endpoint url = setting.url(folder);
        if (url != null && !url.scheme().matches("mysql|mariadb|postgres(ql)?")) {
            setting.fault("'consumer_state' is a " + url.scheme() + ":// URL.", "Give a mysql:// or postgres:// one.");
        }
        return url;
    }

    private static boolean is(@Nullable Endpoint endpoint, String scheme) {
        return endpoint != null && endpoint.scheme().equals(scheme);
    }

    /**
     * A key that applies to some pipelines, and is a fault in others.
     *
     * @param example null if the key may be left out
     */
    private Optional<Setting> only(boolean applies, String key, @Nullable String example, String needs) {
        if (applies) {
            return example == null ? pipeline.optional(key) : pipeline.required(key, example);
        }
        if (source != null && target != null) {
            pipeline.refuse(key, "'" + key + "' is only for a pipeline with " + needs + ".", "Remove it.");
        }
        return Optional.empty();
    }

    private static Map<String, Settings.Topic> topics(Setting setting) {
        Map<String, Settings.Topic> topics = new LinkedHashMap<>();
        Objects.requireNonNullElse(
                        setting.entries("a map from each topic's name to its settings"), Map.<String, Setting>of())
                .values()
                .forEach(topic -> topics.put(topic.keyText(), topic(topic)));
        return topics;
    }

    private static Settings.Topic topic(Setting setting) {
        Map<String, Setting> entries = setting.entries("a topic's settings, as in {format: canal}");
        if (entries == null) {
            return Settings.Topic.USUAL;
        }
        Section topic = new Section(setting, "The topic " + Faults.shown(setting.name()), entries, TOPIC_KEYS);
        Settings.Topic.Format format = topic.optional("format")
                .map(word -> word.oneOf(
                        List.of(Settings.Topic.Format.values()),
                        each -> each.name().toLowerCase(Locale.ROOT)))
                .orElse(Settings.Topic.Format.DEBEZIUM);
        boolean flat = format == Settings.Topic.Format.FLAT;
        if (!flat) {
            topic.refuse(
                    "delete_when",
                    "'delete_when' is only for a flat topic; other formats mark their deletes.",
                    "Remove it, or write 'format: flat'.");
            topic.refuse(
                    "columns",
                    "'columns' is only for a flat topic; other formats name their fields as the table does.",
                    "Remove it, or write 'format: flat'.");
        }
        return new Settings.Topic(
                format,
                (flat ? topic.required("primary_key", "[id]") : topic.optional("primary_key"))
                        .map(Setting::names)
                        .orElse(List.of()),
                topic.optional("delete_when")
                        .map(sql -> sql.checkedBy(Where::parse))
                        .orElse(null),
                topic.optional("topic").map(Setting::text).orElse(null),
                topic.optional("table").map(Setting::text).orElse(null),
                topic.optional("columns").map(SettingsReader::columns).orElse(Map.of()),
                topic.optional("partial").map(Setting::flag).orElse(false));
    }

    private static Map<String, String> columns(Setting setting) {
        Map<String, String> columns = new LinkedHashMap<>();
        Objects.requireNonNullElse(
                        setting.entries("a map from each field to the origin's column"), Map.<String, Setting>of())
                .forEach((field, column) -> columns.put(field, Objects.requireNonNullElse(column.text(), field)));
        return columns;
    }

    /** Topics have no order among each other, so the rows of an embed could never be taken at one moment. */
    void refuseEmbeds(List<ViewSpec> views) {
        if (is(source, KAFKA) && views.stream().anyMatch(view -> !view.embeds().isEmpty())) {
            pipeline.refuse(
                    "source",
                    "A view has 'embed', which a kafka:// source cannot keep: its topics are not in step with each other.",
                    "Remove 'embed', or move that view to a pipeline that follows the database.");
        }
    }

    /** Views of topics depend on how those are read, so editing that repairs them. */
    List<ViewSpec> withReadings(List<ViewSpec> views, Settings settings) {
        return is(source, KAFKA)
                ? views.stream()
                        .map(view -> view.readBy(settings.reading(view.from())))
                        .toList()
                : views;
    }

    /** The audit's rate. Topics are audited against their origin, by a second reader of the target. */
    int audit(Traits.@Nullable Holds holds) {
        Optional<Setting> setting = pipeline.optional("audit");
        boolean possible = !is(source, KAFKA)
                || (pipeline.optional("origin").isPresent()
                        && (holds == Traits.Holds.KEYS || holds == Traits.Holds.TABLES));
        int rate = setting.map(each -> each.whole(0, "a whole number of rows a second, or 0 for no audit"))
                .orElse(possible ? PipelineSpec.DEFAULT_AUDIT_RATE : 0);
        if (rate > 0 && !possible) {
            setting.orElseThrow()
                    .fault(
                            "A pipeline with a kafka:// source has no audit unless it has an 'origin', and Redis or tables as its target.",
                            "Remove 'audit', and run 'instep verify' while the topics are quiet.");
        }
        return rate;
    }
}
