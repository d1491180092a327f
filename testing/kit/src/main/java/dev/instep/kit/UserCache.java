package dev.instep.kit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The user's cache of installed servers and initialised data folders. Safe across threads and JVMs. */
public final class UserCache {
    private UserCache() {}

    /** Returns the cache's folder of that name, after having {@code create} make it if nobody has yet. */
    public static synchronized Path folder(String name, Consumer<Path> create) {
        Path folder = root().resolve(name);
        Path complete = folder.resolveSibling(folder.getFileName() + ".complete");
        KitException.perform("prepare " + folder, () -> {
            // Closing the channel releases the lock.
            try (FileChannel channel = lockFile(name)) {
                channel.lock();
                if (!Files.exists(complete) || !Files.exists(folder)) {
                    Files.deleteIfExists(complete);
                    Folders.delete(folder);
                    create.accept(folder);
                    Files.createFile(complete);
                }
            }
        });
        return folder;
    }

    static FileChannel lockFile(String name) throws IOException {
        Path file = root().resolve(name + ".lock");
        Files.createDirectories(file.getParent());
        return FileChannel.open(file, CREATE, WRITE);
    }

    private static Path root() {
        String home = System.getenv("XDG_CACHE_HOME");
        return home == null || home.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".cache", "instep")
                : Path.of(home, "instep").toAbsolutePath();
    }
}
