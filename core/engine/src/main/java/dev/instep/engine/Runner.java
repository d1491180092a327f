package dev.instep.engine;

import dev.instep.engine.pipeline.Partner;
import dev.instep.engine.pipeline.Pipeline;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Beacon;
import dev.instep.engine.support.Threads;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pipeline on the calling thread. Used once. */
public final class Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    /** A step that takes this long is held up by a server. */
    private static final long HELD_UP_MS = 3000;

    private final PipelineSpec spec;
    private final Links links;
    private final Threads threads;
    private final Pipeline pipeline;
    private final Partner partner;
    private volatile boolean stopped;
    private volatile long steppedAtMs;

    /**
     * Makes a runner that has not connected yet.
     *
     * @param sourceMoved accept another source host or database than the stored one, and repair
     */
    public Runner(PipelineSpec spec, Links links, boolean sourceMoved) {
        this(spec, links, sourceMoved, new Beacon());
    }

    /** The same, for a process whose readers wait on this beacon. */
    public Runner(PipelineSpec spec, Links links, boolean sourceMoved, Beacon beacon) {
        this.spec = spec;
        this.links = links;
        this.threads = new Threads(spec.name(), beacon);
        String name = processName();
        this.pipeline = new Pipeline(spec, links, name, sourceMoved, links.tuning(), threads);
        this.partner = new Partner(spec, links, name, links.tuning());
        this.steppedAtMs = threads.nowMs();
    }

    /** A name that tells an operator which process this is, and that no other has. */
    static String processName() {
        String host = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "pid");
        return host.replaceAll("[^\\w.-]", "") + "-" + ProcessHandle.current().pid() + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }

    /**
     * Runs until {@link #stop()}, trying again after every failure.
     *
     * @throws RefusedException if the pipeline is refused before it ever started
     */
    public void run() {
        pipeline.shareThrough(partner);
        OriginAudit audit = new OriginAudit(spec, links, pipeline);
        try (threads;
                pipeline;
                partner;
                audit) {
            audit.start();
            String told = null;
            while (!stopped) {
                long idleMs = step();
                RuntimeException failure = pipeline.failure();
                if (failure instanceof RefusedException && !pipeline.wasAdmitted()) {
                    throw failure;
                }
                if (failure != null && !failure.toString().equals(told)) {
                    tell(failure);
                }
                told = failure == null ? null : failure.toString();
                threads.idle(idleMs);
            }
        }
    }

    private long step() {
        long idleMs = pipeline.step();
        steppedAtMs = threads.nowMs();
        return idleMs;
    }

    private void tell(RuntimeException failure) {
        if (failure instanceof UnavailableException || failure instanceof RefusedException) {
            LOG.warn("{}: {} Trying again.", spec.name(), failure.getMessage());
        } else {
            LOG.error("{}: an internal error, which is worth reporting. Trying again.", spec.name(), failure);
        }
    }

    /**
     * Runs until the target has caught up, or until {@link #stop()}. If another process writes, waits for that one.
     *
     * @throws UnavailableException at the first outage
     * @throws RefusedException at the first refusal
     */
    public void runOnce() {
        runUntil(() -> switch (pipeline.status().state()) {
            case STANDBY ->
                new Controls(spec, links)
                        .await(Duration.ofMillis(links.tuning().leaseMs()))
                        .isEmpty();
            case SUPERSEDED -> throw new UnavailableException("A run with a newer file has taken over.");
            default -> pipeline.hasCaughtUp();
        });
    }

    /** Runs until the condition holds after a step, and throws the first failure. */
    void runUntil(BooleanSupplier done) {
        try (threads;
                pipeline) {
            while (!stopped) {
                long idleMs = step();
                RuntimeException failure = pipeline.failure();
                if (failure != null) {
                    throw failure;
                }
                // A site's queue that is full makes room as its hub takes it.
                boolean draining = pipeline.status().sites().stream().anyMatch(site -> site.queueChanges() > 0);
                if (pipeline.status().state() == PipelineStatus.State.FAILING && !draining) {
                    // A part of the log is stopped, so the target will not catch up.
                    throw new UnavailableException(
                            String.valueOf(pipeline.status().detail()));
                }
                if (done.getAsBoolean()) {
                    return;
                }
                threads.idle(idleMs);
            }
        }
    }

    /** Makes the run return after a clean hand-over. Callable from any thread. */
    public void stop() {
        stopped = true;
        threads.wake();
    }

    /** Callable from any thread. The lag grows even while the pipeline's own thread is blocked. */
    public PipelineStatus status() {
        // Read first, so that a step which ends just now is not counted twice.
        PipelineStatus status = pipeline.status();
        List<String> writing = partner.writing();
        if (status.state() == PipelineStatus.State.STANDBY && !writing.isEmpty()) {
            String share = "Writing the partitions " + writing + ". " + status.detail();
            status = status.halted(status.state(), share, status.writer(), 0);
        }
        long stillMs = threads.nowMs() - steppedAtMs;
        if (stillMs < HELD_UP_MS || status.state() == PipelineStatus.State.STOPPED) {
            return status;
        }
        String detail = Objects.requireNonNullElse(status.detail(), "Waiting for the source or the target to answer.");
        return status.halted(status.state(), detail, status.writer(), stillMs);
    }
}
