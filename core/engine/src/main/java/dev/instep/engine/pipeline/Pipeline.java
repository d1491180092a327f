package dev.instep.engine.pipeline;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.mirror.Mirror;
import dev.instep.engine.share.Coordinator;
import dev.instep.engine.share.Crew;
import dev.instep.engine.share.Gathering;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Writer;
import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Edges;
import dev.instep.engine.support.Json;
import dev.instep.engine.support.SourceFailure;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.remote.Relay;
import dev.instep.spi.source.LogLostException;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's pipeline, as a machine that one thread steps. It stands by while another process writes, and else runs
 * sessions. On any failure it drops what failed and starts again from what the target holds.
 */
public final class Pipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final PipelineSpec spec;
    private final Openers links;
    private final String name;
    private final boolean sourceMoved;
    private final Tuning tuning;
    private final Edges edges;
    private final long bornAtMs;
    private final Succession succession;
    private final Trouble trouble;
    private final StatusBoard board;
    private final Mirror mirror;
    private final Chronicle chronicle = new Chronicle();
    private final AtomicReference<Chronicle.@Nullable Account> audited = new AtomicReference<>();
    private Crew crew = Crew.NONE;
    private @Nullable Identity identity;
    private @Nullable Target target;
    private @Nullable Source source;
    private @Nullable Writer writer;
    private @Nullable Session session;
    private @Nullable Coordinator coordinator;
    private long aloneUntilMs;
    private @Nullable String logLost;
    private boolean fenced;
    private boolean admitted;
    private Totals totals = new Totals(0, 0, chronicle);

    /**
     * Makes a pipeline that has not connected yet.
     *
     * @param name this process's name as a writer, unlike any other's
     * @param sourceMoved accept another source host or database than the stored one
     */
    public Pipeline(PipelineSpec spec, Openers links, String name, boolean sourceMoved, Tuning tuning, Edges edges) {
        this.spec = spec;
        this.links = links;
        this.name = name;
        this.sourceMoved = sourceMoved;
        this.tuning = tuning;
        this.edges = edges;
        this.bornAtMs = edges.nowMs();
        this.succession = new Succession(spec);
        this.trouble = new Trouble(spec.name(), chronicle, edges);
        this.mirror = new Mirror(spec.name(), links.consumerRow(spec), edges);
        this.board = new StatusBoard(spec.name(), trouble, edges);
    }

    /** Lets other processes have some of the log's partitions, where it has any. Called before the first step. */
    public void shareThrough(Crew partner) {
        crew = partner;
    }

    /**
     * Does a bounded amount of work. No failure is thrown; see {@link #failure()}.
     *
     * @return how long there is nothing to do, unless {@link Edges#wake()} is called
     */
    public long step() {
        return surviving(() -> Math.max(0, advance()), 0L);
    }

    /** Takes the result of an audit that was made elsewhere. Callable from any thread. */
    public void audited(Chronicle.Account audit) {
        audited.set(audit);
    }

    private long advance() {
        Chronicle.Account audit = audited.getAndSet(null);
        if (audit != null) {
            chronicle.ended(audit, edges.nowMs());
        }
        if (session != null) {
            return work(session);
        }
        return coordinator == null ? prepare() : coordinate(coordinator);
    }

    /** What went wrong last, until the pipeline works again. Anything but a refusal or an outage is a bug. */
    public @Nullable RuntimeException failure() {
        return trouble.failure();
    }

    /** Whether the pipeline has ever written or stood by. */
    public boolean wasAdmitted() {
        return admitted;
    }

    /** Callable from any thread. */
    public PipelineStatus status() {
        return board.status();
    }

    /** Whether all that was committed before the present session started is stored, and no load or repair is due. */
    public boolean hasCaughtUp() {
        return surviving(() -> session != null && session.hasCaughtUp(), false);
    }

    private <T> T surviving(Supplier<T> work, T otherwise) {
        try {
            return work.get();
        } catch (SourceFailure e) {
            dropSource();
            if (e.failure() instanceof LogLostException lost) {
                // A second loss in a row waits like any other failure.
                if (logLost != null || trouble.failure() != null) {
                    fail(new UnavailableException("The log is lost: " + lost.getMessage()));
                }
                logLost = lost.getMessage();
            } else {
                fail(e.failure());
            }
        } catch (FencedException e) {
            LOG.warn("{}: stopped writing: {}", spec.name(), e.getMessage());
            fenced = true;
            dropAll();
            board.halt(PipelineStatus.State.STARTING, e.getMessage(), null, totals);
        } catch (RuntimeException e) {
            dropAll();
            fail(e);
        }
        return otherwise;
    }

    private long work(Session current) {
        if (trouble.failure() != null && current.isHealthy()) {
            trouble.over();
        }
        long idleMs = current.step(trouble.message());
        board.show(current.status());
        if (current.isOutdated()) {
            requireNonNull(writer).target();
            dropSource();
        } else if (coordinator != null
                && trouble.failure() == null
                && edges.nowMs() >= aloneUntilMs
                && current.isSettled()
                && coordinator.wantsRound()) {
            current.save();
            if (coordinator.open(current.status(), chronicle, current.mirrored())) {
                dropSession();
            }
            return 0;
        }
        return idleMs;
    }

    /** While a round is open there is no session. The next one starts by taking the partitions back. */
    private long coordinate(Coordinator round) {
        long idleMs = round.step();
        board.show(round.status());
        if (round.whyOver() == null) {
            return idleMs;
        }
        LOG.info("{}: taking every partition back: {}", spec.name(), round.whyOver());
        aloneUntilMs = edges.nowMs() + round.restMs();
        dropSource();
        return 0;
    }

    private long prepare() {
        long waitMs = trouble.waitMs();
        if (waitMs > 0) {
            board.halt(PipelineStatus.State.FAILING, trouble.message(), writer == null ? null : name, totals);
            if (writer != null) {
                Map<String, String> fields = new HashMap<>(Map.of(Checkpoint.STATUS, Json.write(status())));
                // Once the cause is cured, the log would seem to lead on from the position.
                trouble.whyUnlogged().ifPresent(why -> fields.put(Checkpoint.POSITION, ""));
                writer.commitAlone(List.of(), fields, null);
            }
            return Math.min(waitMs, tuning.heartbeatMs());
        }
        if (trouble.failure() != null) {
            chronicle.retrying();
        }
        if (target == null) {
            target = links.target().get();
        }
        Target store = writer == null ? target : writer.target();
        if (identity == null) {
            identity = new Identity(spec, name, store.clockMs() - (edges.nowMs() - bornAtMs), tuning, edges, true);
        }
        if (writer != null || shouldWrite(store, identity)) {
            openSession(store, identity);
            return 0;
        }
        return tuning.heartbeatMs();
    }

    private boolean shouldWrite(Target store, Identity me) {
        StoredState state = store.state();
        if (fenced && state.writer() != null && !name.equals(state.writer())) {
            succession.deposed(me);
        }
        fenced = false;
        Succession.Role role = succession.role(state, me);
        if (role == Succession.Role.WRITER) {
            return true;
        }
        dropSource();
        trouble.over();
        admitted = true;
        logLost = null;
        boolean standby = role == Succession.Role.STANDBY;
        crew.invite(standby ? Crew.Invitation.in(state) : Crew.Invitation.NONE);
        PipelineStatus.State now = standby ? PipelineStatus.State.STANDBY : PipelineStatus.State.SUPERSEDED;
        String detail = standby
                ? "Standing by for " + state.writer() + "."
                : "A run with a newer file has started, so this one writes nothing.";
        if (status().state() != now) {
            LOG.info("{}: {}", spec.name(), detail);
        }
        Optional<PipelineStatus> published = Checkpoint.status(state);
        String said = published
                .map(PipelineStatus::detail)
                .map(" The writer says: "::concat)
                .orElse("");
        board.show(published.orElse(board.lastWorking()).halted(now, detail + said, state.writer(), 0));
        return false;
    }

    private void openSession(Target store, Identity me) {
        // A site's queue is delivered even while its source is down.
        Optional.ofNullable(store.relay()).ifPresent(Relay::start);
        if (source == null) {
            source = SourceFailure.guard(links.source());
        }
        Source database = source;
        SourceFailure.guard(() -> {
            database.protectWrites();
            return database;
        });
        Admission admission = Admission.of(spec, database, store, sourceMoved, succession.ownsKeys());
        if (admission.problems().stream().anyMatch(Problem::fatal)) {
            // The link to the target is sound, so a writer keeps its lease and can say what is wrong.
            throw SourceFailure.of(new RefusedException(
                    admission.problems().stream().filter(Problem::fatal).toList()));
        }
        StoredState state = admission.state();
        if (writer == null) {
            if (!shouldWrite(store, me)) {
                return;
            }
            state = store.claim(name);
            writer = new Writer(store);
            Checkpoint.status(state).ifPresent(chronicle::resume);
            succession.claimed(edges.nowMs());
            mirror.claimed(state);
            if (!Objects.equals(state.manifest(), admission.state().manifest())) {
                writer.release();
                dropAll();
                return;
            }
            LOG.info("{}: writing {} to {}", spec.name(), spec.source(), spec.target());
        } else {
            // Proves that the lease is still held before the source is asked to prepare anything.
            writer.commitAlone(List.of(), Map.of(), null);
            state = store.state();
        }
        Gathering gathering = new Gathering(writer, name);
        StoredState gathered = gathering.takeOver(state, database);
        coordinator = Coordinator.of(admission.blueprint(), gathered, database, gathering, crew, tuning, edges);
        // Naming the group is a commit, which may have stored a doubt.
        StoredState stored = database.partitions().isPresent() ? writer.target().state() : gathered;
        Resumption resumption = SourceFailure.guard(() -> Resumption.of(spec, admission, stored, database, logLost));
        session = new Session(me, admission, resumption, database, writer, mirror, totals);
        // From here on a refusal, such as of a table that was just dropped, is waited out.
        admitted = true;
        session.start(trouble.message());
        backOffFromOverlap(admission, stored, writer);
        succession.started();
        logLost = null;
        board.show(session.status());
    }

    /** Two pipelines that start together each pass the check. One of them sees the other here, before any key is written. */
    private static void backOffFromOverlap(Admission admission, StoredState before, Writer holder) {
        List<Problem> overlaps =
                admission.due().isEmpty() ? List.of() : Admission.overlaps(admission.blueprint(), holder.target());
        if (overlaps.isEmpty()) {
            return;
        }
        if (before.manifest() == null) {
            holder.target().erase();
        } else {
            holder.commitAlone(List.of(), before.fields(), before.manifest());
            holder.release();
        }
        throw new RefusedException(overlaps);
    }

    private void fail(RuntimeException e) {
        trouble.met(e);
        logLost = trouble.whyUnlogged().orElse(logLost);
        board.halt(PipelineStatus.State.FAILING, trouble.message(), null, totals);
    }

    private void dropSession() {
        if (session != null) {
            totals = session.totals();
            // The last commit's confirmation is passed to the source, so a closed source must bear that.
            session.close();
            session = null;
        }
    }

    private void dropSource() {
        dropSession();
        if (coordinator != null) {
            totals = new Totals(totals.changes() + coordinator.changes(), totals.mended(), chronicle);
            coordinator = null;
        }
        if (source != null) {
            source.close();
            source = null;
        }
    }

    private void dropAll() {
        dropSource();
        writer = null;
        if (target != null) {
            target.close();
            target = null;
        }
    }

    /** Stores all progress and hands the lease over, if the target allows. */
    @Override
    public void close() {
        try {
            if (session != null) {
                session.save();
            } else if (coordinator != null && coordinator.isOpen()) {
                coordinator.save();
            }
            if (writer != null) {
                writer.release();
            }
        } catch (FencedException | UnavailableException | RefusedException e) {
            LOG.warn("{}: could not hand the lease over, so it will lapse: {}", spec.name(), e.getMessage());
        } finally {
            dropAll();
            mirror.close();
            board.stop();
        }
    }
}
