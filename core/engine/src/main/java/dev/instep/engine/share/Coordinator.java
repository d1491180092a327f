package dev.instep.engine.share;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Journal;
import dev.instep.engine.state.Writer;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Edges;
import dev.instep.engine.support.Json;
import dev.instep.engine.view.Blueprint;
import dev.instep.spi.source.Partitions;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lease holder's side of sharing, for as long as one link to the source lasts. It opens a round when other
 * processes have partitions and nothing is to be reconciled. During the round it carries the members' progress into
 * the pipeline's own checkpoint and status, so that whoever reads those sees every partition.
 */
public final class Coordinator {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
    private static final long LIST_PARTITIONS_MS = 3000;

    /** Far longer than a group needs to replace a member that died. */
    private static final long PATIENCE_MS = 30_000;

    private final Source source;
    private final Partitions partitions;
    private final Writer writer;
    private final Gathering gathering;
    private final Crew crew;
    private final String group;
    private final Tuning tuning;
    private final Edges edges;
    private CompletableFuture<List<String>> listing = CompletableFuture.completedFuture(List.of());
    private List<String> listed = List.of();
    private long listAtMs;
    private long beatAtMs;
    private long lookAtMs;
    private long movedAtMs;
    private List<String> shared = List.of();
    private String position = "";
    private Journal.@Nullable Part mirror;
    private @Nullable Tally tally;
    private @Nullable PipelineStatus status;
    private @Nullable String whyOver;

    private Coordinator(Source source, Gathering gathering, Crew crew, String group, Tuning tuning, Edges edges) {
        this.source = source;
        this.partitions = source.partitions().orElseThrow();
        this.writer = gathering.writer();
        this.gathering = gathering;
        this.crew = crew;
        this.group = group;
        this.tuning = tuning;
        this.edges = edges;
    }

    /** Stores whether these views can be shared, and gives a coordinator if they can. */
    public static @Nullable Coordinator of(
            Blueprint blueprint,
            StoredState state,
            Source source,
            Gathering gathering,
            Crew crew,
            Tuning tuning,
            Edges edges) {
        Writer writer = gathering.writer();
        String stored = Crew.Invitation.in(state).group();
        String group = "";
        if (source.partitions().isPresent() && writer.target().shares().isPresent() && Round.suits(blueprint)) {
            group = stored.isEmpty()
                    ? Long.toHexString(ThreadLocalRandom.current().nextLong())
                    : stored;
        }
        if (!group.equals(stored)) {
            writer.commitAlone(List.of(), Map.of(Round.GROUP, group), null);
        }
        crew.invite(new Crew.Invitation(group, false));
        return group.isEmpty() ? null : new Coordinator(source, gathering, crew, group, tuning, edges);
    }

    /** Whether the group gives some partitions to other processes. Says so at most once a heartbeat. */
    public boolean wantsRound() {
        if (edges.nowMs() < beatAtMs) {
            return false;
        }
        beatAtMs = edges.nowMs() + tuning.heartbeatMs();
        Set<String> mine = crew.assigned();
        return mine != null && !mine.containsAll(partitionsNow());
    }

    /**
     * Opens a round if the stored checkpoint leaves nothing to do but follow the log, and tells whether it did.
     *
     * @param last the status of the session, which has stored all its progress and must then commit no more
     * @param mirror is told of each position that is stored during the round
     */
    public boolean open(PipelineStatus last, Chronicle chronicle, Journal.Part mirror) {
        Target target = writer.target();
        Checkpoint checkpoint = Checkpoint.read(target.state().fields()).orElse(null);
        if (checkpoint == null
                || !checkpoint.work().settled()
                || !checkpoint.doubt().isEmpty()
                || checkpoint.beyond().rows() > 0
                || checkpoint.layouts().values().stream().anyMatch(layout -> layout.doubted() || layout.from() != null)
                || writer.hasDamage()
                || !target.mailbox().pending().isEmpty()
                || !gathering.clear(listed)) {
            return false;
        }
        this.mirror = mirror;
        shared = listed;
        position = checkpoint.position();
        status = last;
        tally = new Tally(last, chronicle, shared, tuning.leaseMs(), target.clockMs());
        writer.commitAlone(List.of(), Map.of(Round.FIELD, Json.write(new Round(true, shared))), null);
        crew.invite(new Crew.Invitation(group, true));
        LOG.info("{}: sharing {} partitions with other runs", last.name(), shared.size());
        return true;
    }

    public boolean isOpen() {
        return tally != null;
    }

    /**
     * Looks after the open round.
     *
     * @return how long there is nothing to do
     */
    public long step() {
        long now = edges.nowMs();
        if (now >= lookAtMs) {
            look(now >= beatAtMs);
            boolean busy = edges.isAwaited() || now - movedAtMs < tuning.leaseMs();
            lookAtMs = Math.min(beatAtMs, now + (busy ? tuning.progressMs() : tuning.heartbeatMs()));
        }
        return lookAtMs - edges.nowMs();
    }

    /** Stores the members' progress as of now. */
    public void save() {
        look(true);
    }

    private void look(boolean beat) {
        Target target = writer.target();
        Reports reports = new Reports(target.shares().orElseThrow().fields());
        whyOver = writer.hasDamage()
                ? "the target may have lost entries"
                : reports.whyRecalled().orElse(null);
        if (whyOver != null) {
            // A position must not be stored without the repair that it calls for.
            return;
        }
        Position reached = reports.position(position, source);
        Map<String, String> fields = new HashMap<>();
        boolean moved = !reached.text().equals(position);
        if (moved) {
            position = reached.text();
            movedAtMs = edges.nowMs();
        }
        if (beat) {
            beatAtMs = edges.nowMs() + tuning.heartbeatMs();
            PipelineStatus now = requireNonNull(tally).count(reports, position, target.clockMs());
            if (!now.equals(status)) {
                fields.put(Checkpoint.STATUS, Json.write(now));
            }
            status = now;
            whyOver = whyToTakeOver(target);
        }
        if (beat || moved) {
            fields.put(Checkpoint.POSITION, position);
            Runnable stored = requireNonNull(mirror).save(fields);
            writer.commitAlone(List.of(), fields, null);
            stored.run();
            edges.stored(source, reached);
        }
    }

    private @Nullable String whyToTakeOver(Target target) {
        Set<String> mine = crew.assigned();
        if (mine != null && mine.containsAll(shared)) {
            return "no other run has any";
        }
        if (!partitionsNow().equals(shared)) {
            return "they are no longer the same";
        }
        if (isNeglected()) {
            return "some have no writer";
        }
        return target.mailbox().pending().isEmpty() ? null : "a comparison was asked for";
    }

    /** The last list that the source gave. A source that is down is for the members to notice. */
    private List<String> partitionsNow() {
        if (listing.isDone() && !listing.isCompletedExceptionally()) {
            listed = listing.join();
        }
        if (listing.isDone() && edges.nowMs() >= listAtMs) {
            listAtMs = edges.nowMs() + LIST_PARTITIONS_MS;
            listing = edges.inBackground(partitions::names);
        }
        return listed;
    }

    private boolean isNeglected() {
        return tally != null && tally.unattendedMs() > PATIENCE_MS;
    }

    /** Why the lease holder must take the partitions back; null while the round can go on. */
    public @Nullable String whyOver() {
        return whyOver;
    }

    /** How long to stay alone after this round: members that failed would otherwise stall the next as well. */
    public long restMs() {
        return isNeglected() ? 2 * PATIENCE_MS : 0;
    }

    public PipelineStatus status() {
        return requireNonNull(status);
    }

    /** The rows that the members have applied in this round. */
    public long changes() {
        return tally == null ? 0 : tally.changes();
    }
}
