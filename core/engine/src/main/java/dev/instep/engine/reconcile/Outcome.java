package dev.instep.engine.reconcile;

import dev.instep.engine.batch.Batch;
import dev.instep.engine.batch.ViewWrites;
import dev.instep.engine.log.Vantage;
import dev.instep.engine.state.Due;
import dev.instep.engine.view.View;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What becomes of a pass's batches: compared or not, and written or not. */
final class Outcome {
    private final Vantage vantage;
    private final boolean mends;
    private final Predicate<View> rewritten;
    private final Findings findings = new Findings();
    private final Census census = new Census();
    private final Brake brake;
    private long mended;

    Outcome(Vantage vantage, boolean mends, Map<View, Due> due, Brake brake) {
        this.brake = brake;
        this.rewritten = view -> due.containsKey(view) && mayHaveOtherLifetime(view, due.get(view));
        this.vantage = vantage;
        this.mends = mends;
    }

    /** A key that a load finds may have an earlier definition's lifetime, or the one that an application gave it. */
    private static boolean mayHaveOtherLifetime(View view, Due due) {
        return (due.loading() && view.footprint().expiring())
                || (due.takesOver() && view.footprint().hasKeys());
    }

    boolean mends() {
        return mends;
    }

    Brake brake() {
        return brake;
    }

    Census census() {
        return census;
    }

    Findings findings() {
        return findings;
    }

    /** The entries mended since the last call. */
    long takeMended() {
        long taken = mended;
        mended = 0;
        return taken;
    }

    /** Writes a batch into views that hold nothing else of its rows. */
    void load(Batch batch) {
        vantage.commit(vantage.plan(batch));
    }

    /** How many entries mending a batch would add. */
    int additions(Batch batch) {
        return new Differences(batch.plan(vantage::target).writes(), vantage.target(), new Findings(), rewritten)
                .additions();
    }

    /** Finds a batch's differences from the target, and mends them if the pass does. Gives all that the batch calls for. */
    List<ViewWrites> reconcile(Batch batch) {
        List<ViewWrites> planned =
                mends ? vantage.plan(batch) : batch.plan(vantage::target).writes();
        List<ViewWrites> wanted = mends ? brake.withoutHeld(planned) : planned;
        List<ViewWrites> found =
                wanted.isEmpty() ? wanted : new Differences(wanted, vantage.target(), findings, rewritten).writes();
        List<ViewWrites> differences = mends ? brake.allowed(found) : found;
        if (mends && !differences.isEmpty()) {
            differences.stream()
                    .map(ViewWrites::writes)
                    .filter(writes -> writes.space().visible())
                    .forEach(writes -> mended += writes.entries().size());
            vantage.commit(differences);
        }
        return planned;
    }
}
