package dev.instep.app.cli;

import dev.instep.app.output.Answer;
import dev.instep.app.output.Terminal;
import dev.instep.app.run.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the pipelines answered. One pipeline's failure is told, and hides no other's result. */
final class Results<T> {
    private final List<T> values = new ArrayList<>();
    private final List<Answer.Failure> failures = new ArrayList<>();
    private int status = Exit.FINE;

    private Results() {}

    /** Starts the tasks, which are named for their pipelines, and waits for them all. */
    static <T> Results<T> of(Supplier<Map<String, CompletableFuture<T>>> tasks) {
        Results<T> results = new Results<>();
        results.attempt(
                null,
                () -> tasks.get()
                        .forEach((name, task) -> results.attempt(name, () -> results.values.add(Tasks.result(task)))));
        Terminal.clearLive();
        return results;
    }

    private void attempt(@Nullable String pipeline, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            status = Math.max(status, Exit.report(pipeline, e));
            Exit.messages(e).forEach(message -> failures.add(new Answer.Failure(pipeline, message)));
        }
    }

    /** Makes the command fail unless every result is fine. */
    Results<T> requiring(Predicate<T> fine) {
        status = Math.max(status, values.stream().allMatch(fine) ? Exit.FINE : Exit.FAILED);
        return this;
    }

    /** Prints the results, and gives the exit status. */
    int print(boolean json, Function<T, String> text) {
        if (json) {
            System.out.println(new Answer(status == Exit.FINE, values, failures).json());
        } else {
            values.stream().map(text).forEach(System.out::println);
        }
        return status;
    }

    int status() {
        return status;
    }
}
