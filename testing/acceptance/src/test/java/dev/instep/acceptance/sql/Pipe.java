package dev.instep.acceptance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.app.file.PipelineFile;
import dev.instep.engine.Controls;
import dev.instep.engine.Links;
import dev.instep.engine.Runner;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.status.Report;
import dev.instep.kit.Folders;
import dev.instep.kit.KitException;
import dev.instep.kit.Wait;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.target.Traits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A file's first pipeline, run in this JVM, with small batches and a quick heartbeat. */
final class Pipe implements AutoCloseable {
    private static final Tuning QUICK = Tuning.of(new Traits(Traits.Holds.TABLES, 200, 1 << 20, 100, 200, 4000, 500));

    private final Path folder = Folders.temporary("pipe");
    private final List<PipelineSpec> specs;
    private final Links links;
    private Runner runner;
    private Thread thread;

    private Pipe(String yaml, boolean quick) {
        KitException.perform("write the file", () -> Files.writeString(file(), yaml));
        specs = PipelineFile.read(file(), Map.of());
        Links usual = Links.of(specs.get(0));
        links = quick ? new Links(usual.source(), usual.target(), QUICK) : usual;
    }

    /** Without an audit, which could hide a fault. */
    static String yaml(String source, String target, String views) {
        return "audit: 0\nsource: " + source + "\ntarget: " + target + "\nviews:\n" + views.indent(2);
    }

    static Pipe of(Db source, Db target, String views) {
        return of(yaml(source.url(), target.url(), views));
    }

    static Pipe of(String yaml) {
        return new Pipe(yaml, true);
    }

    static Pipe withUsualPeriods(String yaml) {
        return new Pipe(yaml, false);
    }

    Path file() {
        return folder.resolve("instep.yaml");
    }

    List<PipelineSpec> specs() {
        return specs;
    }

    Controls controls() {
        return new Controls(specs.get(0), links);
    }

    List<Problem> check() {
        return controls().check(false);
    }

    void launch() {
        RefusedException.throwIfFatal(check());
        runner = new Runner(specs.get(0), links, false);
        thread = new Thread(runner::run);
        thread.start();
    }

    /** Starts a run, and returns when it has caught up. */
    Pipe start() {
        launch();
        Wait.until(() -> "a session: " + status(), Wait.LIMIT, () -> status().position() != null);
        return await();
    }

    /** Runs until it has caught up, and gives the status at the end. */
    PipelineStatus once() {
        Runner once = new Runner(specs.get(0), links, false);
        once.runOnce();
        return once.status();
    }

    Pipe await() {
        assertThat(controls().await(Wait.LIMIT)).isEmpty();
        return this;
    }

    PipelineStatus status() {
        return runner.status();
    }

    Report verify() {
        return controls().verify(false, status -> {});
    }

    Report repair() {
        return controls().verify(true, status -> {});
    }

    void assertVerified() {
        Report report = verify();
        assertThat(report.fine()).as(report::toString).isTrue();
    }

    void stop() {
        if (runner != null) {
            runner.stop();
            KitException.perform("stop the run", thread::join);
        }
    }

    @Override
    public void close() {
        stop();
        Folders.delete(folder);
    }
}
