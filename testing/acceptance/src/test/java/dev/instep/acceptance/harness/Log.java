package dev.instep.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.kit.ChildProcess;
import dev.instep.kit.Wait;

/** The words of a run's log that tests rely on. */
public final class Log {
    public static final String WRITING = ": writing ";
    public static final String LOADING = ": loading '";
    public static final String REPAIRING = ": repairing '";
    public static final String COMPLETE = "every view is complete";
    public static final String RETRYING = "Trying again";
    public static final String RECOVERED = "working again";

    private Log() {}

    /** Asserts that the run followed the log exactly, without falling back on a walk of a table. */
    public static void assertNoRepair(ChildProcess run) {
        assertThat(run.output()).doesNotContain(REPAIRING, "internal error");
    }

    public static long count(ChildProcess run, String text) {
        return run.output().lines().filter(line -> line.contains(text)).count();
    }

    /** Does the deed, and waits for one more line with the text than there was before. */
    public static void awaitAnother(ChildProcess run, String text, Runnable deed) {
        long before = count(run, text);
        deed.run();
        Wait.until(() -> "another '" + text + "'. " + run, Wait.LIMIT, () -> count(run, text) > before);
    }
}
