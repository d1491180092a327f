package dev.instep.kit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A server's files on this machine.
 *
 * @param prefix the folder that holds {@code bin} or {@code sbin}
 * @param libraries folders of shared libraries that the system's loader does not know
 */
public record Installation(Path prefix, List<Path> libraries) {

    /** A command that runs one of the installation's programs. */
    public ProcessBuilder command(String program, List<String> arguments) {
        Path executable = Programs.find(program, List.of(prefix.resolve("bin"), prefix.resolve("sbin")))
                .orElseThrow(() -> new KitException(prefix + " has no program " + program + " in bin or sbin."));
        List<String> command = new ArrayList<>(List.of(executable.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        if (!libraries.isEmpty()) {
            String folders = libraries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
            builder.environment().put("LD_LIBRARY_PATH", folders);
        }
        return builder;
    }

    public String version(String program) {
        return Programs.run(command(program, List.of("--version"))).strip();
    }

    /** Finds the program in a folder that conda filled, or that Debian packages were unpacked into. */
    static Installation within(Path folder, String program) {
        if (Files.isDirectory(folder.resolve("conda-meta"))) {
            return new Installation(folder, List.of());
        }
        return KitException.attempt("read " + folder, () -> {
            try (Stream<Path> walk = Files.walk(folder)) {
                List<Path> paths = walk.toList();
                Path executable = paths.stream()
                        .filter(path -> path.endsWith("bin/" + program) || path.endsWith("sbin/" + program))
                        .findFirst()
                        .orElseThrow(() -> new KitException(folder + " lacks " + program + ". Delete it and retry."));
                List<Path> libraries = paths.stream()
                        .filter(path -> path.toString().matches(".*/lib/[^/]+-linux-[^/]+"))
                        .toList();
                return new Installation(prefixOf(executable), libraries);
            }
        });
    }

    static Path prefixOf(Path executable) {
        return executable.resolve("../..").normalize();
    }
}
