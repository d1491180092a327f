package dev.instep.app.file;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.Links;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.Settings;
import dev.instep.spi.target.Traits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** Reads a file of pipelines. It contacts no server. */
public final class PipelineFile {
    public static final String DEFAULT_NAME = "instep.yaml";

    static final List<String> KEYS = List.of(
            "name",
            "source",
            "target",
            "audit",
            "load_rate",
            "memory_limit",
            "views",
            "consumer_state",
            "origin",
            "topics",
            "data",
            "collections",
            "credentials");
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,99}");
    private static final String NAME_RULE = "a name of up to 100 ASCII letters, digits and '_', with '-' or '.' inside";

    private final Path folder;
    private final Map<String, Integer> pipelineLines = new HashMap<>();
    private final Map<String, Integer> viewLines = new HashMap<>();

    private PipelineFile(Path folder) {
        this.folder = folder;
    }

    /**
     * The file's pipelines, in order.
     *
     * @throws RefusedException with every fault of the file
     */
    public static List<PipelineSpec> read(Path file, Map<String, String> environment) {
        Faults faults = new Faults(Urls.withoutSecrets(file.toString()));
        Variables variables = new Variables(environment);
        Path absolute = file.toAbsolutePath();
        PipelineFile reader = new PipelineFile(Objects.requireNonNullElse(absolute.getParent(), absolute));
        List<PipelineSpec> pipelines = new ArrayList<>();
        for (Node document : Documents.read(file, faults)) {
            reader.pipeline(new Setting("pipeline", document, document, faults, variables))
                    .ifPresent(pipelines::add);
        }
        faults.throwIfAny();
        return List.copyOf(pipelines);
    }

    private Optional<PipelineSpec> pipeline(Setting document) {
        if (!(document.node() instanceof MappingNode)) {
            document.fault(
                    "This is not a pipeline.", "Write lines that start with 'source: ', 'target: ' and 'views:'.");
            return Optional.empty();
        }
        Section section = new Section(document, "The pipeline", requireNonNull(document.entries("a map")), KEYS);
        Optional<Setting> named = section.optional("name");
        String name = named.isPresent() ? name(named.get()) : PipelineSpec.DEFAULT_NAME;
        if (name != null) {
            requireUnique("pipeline", name, named.orElse(document), pipelineLines);
        }
        Endpoint source = url(section.required("source", "mysql://USER:${DB_PASSWORD}@HOST:3306/DATABASE"));
        Optional<Setting> targetUrl = section.required("target", "redis://HOST:6379");
        Endpoint target = url(targetUrl);
        SettingsReader reader = new SettingsReader(section, folder, source, target);
        int loadRate = section.optional("load_rate")
                .map(rate -> rate.whole(1, "a whole number of rows a second, from 1; leave it out for no limit"))
                .orElse(0);
        double memoryLimit =
                section.optional("memory_limit").map(Setting::share).orElse(PipelineSpec.DEFAULT_MEMORY_LIMIT);
        Settings settings = reader.read();
        List<ViewSpec> views = List.of();
        Traits.Holds holds = null;
        if (source != null && source.scheme().equals(PipelineSpec.HUB_SCHEME)) {
            section.refuse("views", "A hub takes no 'views': each site declares its own.", "Remove it.");
        } else {
            holds = target == null
                    ? Traits.Holds.KEYS
                    : document.faults().at(targetUrl.orElseThrow().key(), () -> Links.holds(target));
            Optional<Setting> declared = section.required("views", "{user: {from: users, key: \"user:{id}\"}}");
            if (holds != null && declared.isPresent()) {
                views = reader.withReadings(views(declared.get(), holds), settings);
            }
            reader.refuseEmbeds(views);
        }
        int audit = reader.audit(holds);
        return name == null || source == null || target == null
                ? Optional.empty()
                : Optional.of(new PipelineSpec(name, source, target, audit, loadRate, memoryLimit, views, settings));
    }

    private @Nullable Endpoint url(Optional<Setting> setting) {
        return setting.map(url -> url.url(folder)).orElse(null);
    }

    private List<ViewSpec> views(Setting setting, Traits.Holds target) {
        Map<String, Setting> entries =
                setting.entries("a map from each view's name to its settings, indented below it");
        if (entries == null) {
            return List.of();
        }
        if (entries.isEmpty()) {
            setting.fault("'views' holds no view.", "Add one. To remove a whole pipeline, use 'instep drop'.");
        }
        List<ViewSpec> views = new ArrayList<>();
        for (Setting view : entries.values()) {
            String name = name(new Setting("view name", view.key(), view.key(), view.faults(), view.variables()));
            if (name != null) {
                requireUnique("view", name, view, viewLines);
            }
            ViewReader.read(Objects.requireNonNullElse(name, view.name()), view, target)
                    .ifPresent(views::add);
        }
        return List.copyOf(views);
    }

    private static @Nullable String name(Setting setting) {
        return setting.read(NAME_RULE, text -> NAME.matcher(text).matches() ? text : null);
    }

    private static void requireUnique(String what, String name, Setting at, Map<String, Integer> lines) {
        Integer first = lines.putIfAbsent(name, Faults.lineOf(at.key()));
        if (first != null) {
            at.fault(
                    "The " + what + " on line " + first + " is named '" + name + "' too.",
                    "Give each " + what + " of a file a name of its own.");
        }
    }
}
