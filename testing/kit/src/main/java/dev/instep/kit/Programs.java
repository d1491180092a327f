package dev.instep.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs short-lived programs. */
public final class Programs {
    private Programs() {}

    /** The folders of PATH. */
    static List<Path> path() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
    }

    static Optional<Path> find(String program, List<Path> folders) {
        return folders.stream()
                .map(folder -> folder.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The path of one of the running JDK's programs, such as keytool. */
    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    public static String run(String... command) {
        return run(new ProcessBuilder(command));
    }

    /** Returns all that the program prints. Any exit status but 0 is an error. */
    public static String run(ProcessBuilder builder) {
        String command = String.join(" ", builder.command());
        return KitException.attempt("run " + command, () -> {
            Process process = builder.redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new KitException(command + " ended with status " + process.exitValue() + ":\n" + output);
            }
            return output;
        });
    }

    /** Sends a signal, such as STOP or CONT, that {@link Process} has no method for. */
    static void signal(Process process, String signal) {
        if (!process.isAlive()) {
            throw new KitException("Cannot send SIG" + signal + ": process " + process.pid() + " has ended.");
        }
        run("sh", "-c", "kill -" + signal + " " + process.pid());
    }
}
