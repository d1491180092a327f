package dev.instep.simulation;

import dev.instep.engine.reconcile.Request;
import dev.instep.engine.state.Freshness;
import dev.instep.engine.status.Report;
import dev.instep.engine.support.Json;
import dev.instep.simulation.chance.BrokenPromise;
import dev.instep.simulation.oracle.Promises;
import dev.instep.simulation.source.Version;
import dev.instep.spi.target.Mailbox;
import java.util.Optional;

/** Runs {@code wait} and {@code verify} beside the pipeline, and checks what they say. */
final class Operator {
    private final World world;
    private final Promises promises;
    private Version goal;
    private Asked asked;
    private int requests;

    private record Asked(String id, boolean repair, boolean tampered, int disturbances) {}

    Operator(World world) {
        this.world = world;
        this.promises = world.promises;
    }

    /** Starts a {@code wait} or polls for it, and tells whether it has returned. */
    boolean await() {
        if (goal == null || !world.database.has(goal)) {
            goal = world.database.end();
        }
        if (Freshness.whyBehind(world.spec(), world.target().state(), world.source(), goal)
                .isPresent()) {
            return false;
        }
        promises.requireFresh("wait", world.views(), goal);
        goal = null;
        return true;
    }

    /** Gives up the commands under way. */
    void interrupt() {
        goal = null;
        if (asked != null) {
            world.target().mailbox().withdraw(asked.id);
            asked = null;
        }
    }

    /** Starts a {@code verify} or polls for it; gives its report once there is one. */
    Optional<Report> verify(boolean repair) {
        Mailbox mailbox = world.target().mailbox();
        if (asked == null) {
            asked = new Asked("request" + ++requests, repair, promises.isTampered(), promises.disturbances());
            mailbox.post(asked.id, Json.write(new Request(repair, null)));
            world.timeline.note(() -> "verify: " + asked);
        }
        Optional<Report> report = mailbox.answerTo(asked.id).flatMap(answer -> Json.read(answer, Report.class));
        report.ifPresent(this::judge);
        if (report.isPresent() || !mailbox.pending().containsKey(asked.id)) {
            mailbox.withdraw(asked.id);
            asked = null;
        }
        return report;
    }

    private void judge(Report report) {
        world.timeline.note(() -> "verify: " + report);
        boolean undisturbed = asked.disturbances == promises.disturbances();
        if (undisturbed && !asked.tampered && differences(report) > 0) {
            throw new BrokenPromise("no false alarm", report.toString());
        }
        if (undisturbed && asked.repair) {
            promises.mended();
        }
    }

    static long differences(Report report) {
        return report.views().stream().mapToLong(Report.ViewReport::differences).sum();
    }
}
