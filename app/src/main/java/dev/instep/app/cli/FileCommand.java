package dev.instep.app.cli;

import dev.instep.app.file.PipelineFile;
import dev.instep.app.run.Tasks;
import dev.instep.engine.Controls;
import dev.instep.engine.Links;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.spi.RefusedException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that acts on the pipelines of a file. */
abstract class FileCommand implements Callable<Integer> {
    @Parameters(
            index = "0+",
            arity = "0..1",
            paramLabel = "FILE",
            description = "Default: " + PipelineFile.DEFAULT_NAME)
    Path file = Path.of(PipelineFile.DEFAULT_NAME);

    @Option(names = "--pipeline", paramLabel = "NAME", description = "Only this pipeline of the file.")
    @Nullable
    String pipeline;

    /** The pipelines asked for. */
    final List<PipelineSpec> pipelines() {
        List<PipelineSpec> all = PipelineFile.read(file, System.getenv());
        List<PipelineSpec> chosen = all.stream()
                .filter(spec -> pipeline == null || spec.name().equals(pipeline))
                .toList();
        if (chosen.isEmpty()) {
            throw new RefusedException(
                    file + " has no pipeline '" + pipeline + "'.",
                    "It has: " + all.stream().map(PipelineSpec::name).collect(Collectors.joining(", ")) + ".");
        }
        return chosen;
    }

    /** Starts the work for all the pipelines at once, and gives it by their names. */
    static <T> Map<String, CompletableFuture<T>> startEach(
            List<PipelineSpec> specs, BiFunction<PipelineSpec, Controls, T> work) {
        Map<String, CompletableFuture<T>> tasks = new LinkedHashMap<>();
        for (PipelineSpec spec : specs) {
            tasks.put(
                    spec.name(), Tasks.start(spec.name(), () -> work.apply(spec, new Controls(spec, Links.of(spec)))));
        }
        return tasks;
    }
}
