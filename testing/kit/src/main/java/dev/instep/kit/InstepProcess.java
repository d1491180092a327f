package dev.instep.kit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The repository's {@code ./instep}, run as a user runs it. The launcher may build once, before this JVM's first use of
 * it, and never after, so a build cannot replace the jars under a running test.
 */
public final class InstepProcess extends ChildProcess {
    private static boolean built;

    private InstepProcess(ProcessBuilder builder) {
        super(builder);
    }

    /** The repository, from the system property {@code instep.root}. */
    public static Path root() {
        String root = System.getProperty("instep.root");
        if (root == null) {
            throw new KitException("The system property instep.root is unset. Set it to the repository's folder.");
        }
        return Path.of(root).toAbsolutePath();
    }

    public static InstepProcess start(String... arguments) {
        return start(Map.of(), arguments);
    }

    public static InstepProcess start(Map<String, String> environment, String... arguments) {
        return startIn(Path.of("").toAbsolutePath(), environment, arguments);
    }

    /** Starts it in a working folder, with variables added to this JVM's environment. */
    public static InstepProcess startIn(Path folder, Map<String, String> environment, String... arguments) {
        build();
        ProcessBuilder builder = launcher("never", arguments).directory(folder.toFile());
        builder.environment().putAll(environment);
        return new InstepProcess(builder);
    }

    /** Runs it to its end, with nothing on standard input. {@link #awaitExit} then gives the status. */
    public static InstepProcess run(String... arguments) {
        return run(Map.of(), arguments);
    }

    public static InstepProcess run(Map<String, String> environment, String... arguments) {
        InstepProcess instep = start(environment, arguments);
        try (instep) {
            instep.type("");
            instep.awaitExit();
        }
        return instep;
    }

    /** Has the launcher bring the build up to date, once for this JVM. */
    public static synchronized void build() {
        if (!built) {
            Programs.run(launcher("only"));
            built = true;
        }
    }

    private static ProcessBuilder launcher(String buildMode, String... arguments) {
        List<String> command = new ArrayList<>(List.of(root().resolve("instep").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("INSTEP_BUILD", buildMode);
        return builder;
    }
}
