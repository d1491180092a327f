package dev.instep.engine.status;

import dev.instep.engine.status.History.Failure;
import dev.instep.engine.status.History.PassResult;
import dev.instep.engine.status.Report.ViewReport;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes one process's {@link History} of a pipeline, across its sessions. For the engine's thread. */
public final class Chronicle {
    private static final int EXAMPLES = 3;
    private static final int MAX_TEXT_CHARS = 240;

    private final Map<String, Long> unmended = new TreeMap<>();
    private long errors;
    private long retries;
    private long loads;
    private long repairs;
    private long auditedAtMs;
    private @Nullable Failure lastError;
    private @Nullable PassResult verified;
    private @Nullable PassResult found;
    private @Nullable PassResult healed;

    /**
     * What a pass has seen so far.
     *
     * @param whole whether it compares every view
     * @param views its findings in each of its views
     */
    public record Account(Purpose purpose, @Nullable String why, boolean whole, long rows, List<ViewReport> views) {
        private PassResult result(long nowMs) {
            List<String> examples = views.stream()
                    .filter(view -> view.differences() > 0)
                    .flatMap(view -> view.examples().stream())
                    .limit(EXAMPLES)
                    .map(Chronicle::shortened)
                    .toList();
            return new PassResult(
                    purpose,
                    nowMs,
                    why == null ? null : shortened(why),
                    rows,
                    sum(ViewReport::missing),
                    sum(ViewReport::wrong),
                    sum(ViewReport::extra),
                    sum(ViewReport::state),
                    examples);
        }

        private long sum(ToLongFunction<ViewReport> count) {
            return views.stream().mapToLong(count).sum();
        }

        private boolean mends() {
            return purpose != Purpose.VERIFY;
        }
    }

    /** Takes over the results of the last writer. */
    public void resume(PipelineStatus last) {
        History stored = last.history();
        verified = stored.verified();
        auditedAtMs = last.auditedAtMs();
        found = stored.found();
        healed = stored.healed();
        unmended.clear();
        unmended.putAll(stored.unmended());
    }

    /** The pipeline, which was working, has met a failure. */
    public void failed(String message, long nowMs) {
        errors++;
        lastError = new Failure(nowMs, shortened(message));
    }

    public void retrying() {
        retries++;
    }

    /** Notes a pass's differences, if any. An audit can take days, so it tells of them as it goes. */
    public void met(Account pass, long nowMs) {
        PassResult result = pass.result(nowMs);
        if (result.differences() > 0) {
            found = result;
            healed = pass.mends() ? result.withoutExamples() : healed;
        }
    }

    /** Notes the end of a pass, whose differences {@link #met} has been told. */
    public void ended(Account pass, long nowMs) {
        PassResult result = pass.result(nowMs).withoutExamples();
        if (pass.whole()) {
            verified = result;
        }
        if (pass.purpose() == Purpose.AUDIT) {
            auditedAtMs = nowMs;
        } else if (pass.purpose() == Purpose.LOAD) {
            loads++;
            healed = result;
        } else if (pass.purpose() == Purpose.REPAIR || pass.purpose() == Purpose.MEND) {
            repairs++;
            healed = result;
        }
        for (ViewReport view : pass.views()) {
            if (pass.mends() || view.differences() == 0) {
                unmended.remove(view.view());
            } else {
                unmended.put(view.view(), view.differences());
            }
        }
    }

    /** Notes the differences and the end of a pass that has told nothing so far. */
    public void metAndEnded(Account pass, long nowMs) {
        met(pass, nowMs);
        ended(pass, nowMs);
    }

    /** When an audit last ended; 0 if none is known to have. */
    public long auditedAtMs() {
        return auditedAtMs;
    }

    public History history() {
        return new History(
                errors,
                retries,
                loads,
                repairs,
                lastError,
                verified,
                found,
                healed,
                Collections.unmodifiableMap(new TreeMap<>(unmended)));
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_CHARS)) + "...";
    }
}
