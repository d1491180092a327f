package dev.instep.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One server's folder, port and process, through any number of restarts. Thread-safe. */
public abstract class ServerProcess implements AutoCloseable {
    private static final int LOG_TAIL_CHARS = 4000;

    private final String name;
    private final Path folder;
    private final int port = Ports.free();
    private @Nullable Process process;
    private boolean closed;

    protected ServerProcess(String name) {
        this.name = name;
        this.folder = Folders.temporary(name);
    }

    /** The command that runs the server in the foreground. */
    protected abstract ProcessBuilder command();

    /** Whether the server is ready for clients. */
    protected abstract boolean answers();

    /** Starts a clean shutdown. */
    protected void askToStop(Process server) {
        server.destroy();
    }

    /** Ends the server with no time to save anything. */
    protected void crash(Process server) {
        server.destroyForcibly();
    }

    public final int port() {
        return port;
    }

    /** The server's own temporary folder. */
    public final Path folder() {
        return folder;
    }

    /** All that the server has printed. */
    public final String log() {
        return KitException.attempt("read the log", () -> new String(Files.readAllBytes(logFile()), UTF_8));
    }

    public final ProcessHandle handle() {
        return running().toHandle();
    }

    public final synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Stops the server if it runs, starts it on the same port and files, and waits until it answers. */
    public final void restart() {
        stop();
        Process started = launch();
        BooleanSupplier ready = () -> {
            if (!started.isAlive()) {
                throw new KitException(name + " ended with status " + started.exitValue() + ":\n" + logTail());
            }
            return answers();
        };
        Wait.until(() -> name + " to answer:\n" + logTail(), Wait.LIMIT, ready);
    }

    /** Ends the server with SIGTERM, and keeps its files. */
    public final void stop() {
        if (isRunning()) {
            Process stopping = running();
            askToStop(stopping);
            awaitEnd(stopping);
        }
    }

    /** Ends the server with SIGKILL, and keeps its files. */
    public final synchronized void kill() {
        if (process != null) {
            crash(process);
            awaitEnd(process);
        }
    }

    /** Freezes the server with SIGSTOP: its connections stay open and silent. */
    public final void pause() {
        Programs.signal(running(), "STOP");
    }

    public final void resume() {
        Programs.signal(running(), "CONT");
    }

    /** Kills the server and deletes its files. */
    @Override
    public synchronized void close() {
        closed = true;
        kill();
        Folders.delete(folder);
        Cleanup.forget(this);
    }

    private synchronized Process launch() {
        if (closed) {
            throw new KitException(name + " is closed.");
        }
        if (process == null) {
            Cleanup.register(this);
        }
        ProcessBuilder builder = command()
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
        process = KitException.attempt("start " + name, builder::start);
        return process;
    }

    private synchronized Process running() {
        if (process == null) {
            throw new KitException(name + " has not been started.");
        }
        return process;
    }

    private void awaitEnd(Process ending) {
        if (!KitException.attempt("stop " + name, () -> ending.waitFor(Wait.LIMIT.toSeconds(), TimeUnit.SECONDS))) {
            throw new KitException(name + " does not stop:\n" + logTail());
        }
    }

    private Path logFile() {
        return folder.resolve("server.log");
    }

    private String logTail() {
        String log = log();
        return log.substring(Math.max(0, log.length() - LOG_TAIL_CHARS));
    }
}
