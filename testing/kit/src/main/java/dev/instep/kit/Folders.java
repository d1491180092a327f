package dev.instep.kit;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Whole-folder operations. */
public final class Folders {
    private Folders() {}

    /** A new folder that goes when the JVM exits, if nobody has deleted it by then. */
    public static Path temporary(String name) {
        Path folder = KitException.attempt("create a folder", () -> Files.createTempDirectory("instep-" + name + "-"));
        Cleanup.register(() -> delete(folder));
        return folder;
    }

    public static void copy(Path from, Path to) {
        KitException.perform("copy " + from, () -> {
            try (Stream<Path> paths = Files.walk(from)) {
                for (Path path : paths.toList()) {
                    Files.copy(path, to.resolve(from.relativize(path)));
                }
            }
        });
    }

    public static synchronized void delete(Path folder) {
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        KitException.perform("delete " + folder, () -> {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        });
    }
}
