package dev.instep.kit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gets servers with the machine's package manager. Needs no root, and changes nothing outside the user's caches. */
final class Installer {
    private static final Map<ServerPackage, Installation> LOCATED = new ConcurrentHashMap<>();

    private Installer() {}

    static Installation locate(ServerPackage server) {
        return locate(server, "servers/");
    }

    /** The folder to install into is within the user's cache, unless it is absolute. */
    static Installation locate(ServerPackage server, String folder) {
        return LOCATED.computeIfAbsent(server, key -> onPath(key).orElseGet(() -> inCache(key, folder)));
    }

    static boolean isObtainable(ServerPackage server) {
        return !methods(server).isEmpty() || onPath(server).isPresent();
    }

    private static Optional<Installation> onPath(ServerPackage server) {
        Pattern version = Pattern.compile(server.version());
        return Programs.path().stream()
                .map(folder -> folder.resolve(server.program()))
                .filter(Files::isExecutable)
                .map(link -> KitException.attempt("resolve " + link, link::toRealPath))
                .map(executable -> new Installation(Installation.prefixOf(executable), List.of()))
                .filter(installation -> fits(installation, server.program(), version))
                .findFirst();
    }

    private static boolean fits(Installation installation, String program, Pattern version) {
        try {
            return version.matcher(installation.version(program)).find();
        } catch (KitException unusable) {
            return false;
        }
    }

    private static Installation inCache(ServerPackage server, String parent) {
        Path folder = UserCache.folder(parent + server.name(), into -> install(server, into));
        return Installation.within(folder, server.program());
    }

    private static void install(ServerPackage server, Path folder) {
        StringBuilder failures = new StringBuilder();
        for (Method method : methods(server)) {
            System.err.println("Installing " + server.name() + " with " + method.tool() + " into " + folder + " ...");
            try {
                method.install().accept(folder);
                return;
            } catch (KitException e) {
                failures.append('\n').append(e.getMessage());
                Folders.delete(folder);
            }
        }
        String managers = Stream.concat(
                        Stream.ofNullable(server.condaSpec()).map(spec -> "micromamba or conda (" + spec + ")"),
                        server.aptPackages().stream().limit(1).map(name -> "apt-get (" + name + ")"))
                .reduce((first, second) -> first + ", or " + second)
                .orElse("no package manager");
        throw new KitException(
                "%s is not on PATH and could not be installed. It comes from %s. Provide that, or put its %s on PATH.%s"
                        .formatted(server.name(), managers, server.program(), failures));
    }

    private record Method(String tool, Consumer<Path> install) {}

    private static List<Method> methods(ServerPackage server) {
        List<Method> methods = new ArrayList<>();
        String spec = server.condaSpec();
        if (spec != null) {
            Stream.of("micromamba", "mamba", "conda")
                    .filter(Installer::isOnPath)
                    .findFirst()
                    .ifPresent(tool -> methods.add(new Method(tool, folder -> withConda(tool, spec, folder))));
        }
        if (!server.aptPackages().isEmpty() && isOnPath("apt-get")) {
            methods.add(new Method("apt-get", folder -> withApt(server.aptPackages(), folder)));
        }
        return methods;
    }

    private static boolean isOnPath(String tool) {
        return Programs.find(tool, Programs.path()).isPresent();
    }

    private static void withConda(String tool, String spec, Path folder) {
        Programs.run(tool, "create", "-qy", "-p", folder.toString(), "--override-channels", "-c", "conda-forge", spec);
    }

    /** Unpacks the packages, and the dependencies that the system lacks, without running their scripts. */
    private static void withApt(List<String> packages, Path folder) {
        Path state = Folders.temporary("apt");
        KitException.perform("unpack " + packages, () -> {
            Files.createDirectories(state.resolve("lists/partial"));
            Files.createDirectories(state.resolve("archives/partial"));
            apt(state, List.of("update"));
            List<String> download =
                    new ArrayList<>(List.of("install", "--download-only", "--reinstall", "--no-install-recommends"));
            download.addAll(packages);
            apt(state, download);
            try (var archives = Files.newDirectoryStream(state.resolve("archives"), "*.deb")) {
                for (Path archive : archives) {
                    Programs.run("dpkg", "-x", archive.toString(), folder.toString());
                }
            }
        });
        Folders.delete(state);
    }

    /** Runs apt-get on package lists of its own, so that the system's may be stale, absent or read-only. */
    private static void apt(Path state, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                "apt-get",
                "-qqy",
                "-oDir::State::Lists=" + state.resolve("lists"),
                "-oDir::Cache=" + state,
                "-oDebug::NoLocking=true"));
        command.addAll(arguments);
        Programs.run(new ProcessBuilder(command));
    }
}
