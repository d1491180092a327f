package dev.instep.engine.pipeline;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.state.Freshness;
import dev.instep.engine.state.Manifest;
import dev.instep.spi.target.StoredState;

/** Decides from the stored state whether this process should write. Safety never depends on it: the fence gives that. */
final class Succession {
    /** A lease that is lost this soon after it was taken was lost to a rival that judged this process too slow. */
    private static final int SHORT_REIGN_LEASES = 6;

    private static final int MAX_PATIENCE_DOUBLINGS = 4;

    private final String file;
    private boolean superseded;
    private boolean ownsKeys;
    private long claimedAtMs;
    private int shortReigns;

    enum Role {
        WRITER,
        STANDBY,
        SUPERSEDED
    }

    Succession(PipelineSpec spec) {
        this.file = Manifest.fileOf(spec);
    }

    Role role(StoredState state, Identity me) {
        Manifest manifest = Manifest.read(state.manifest()).orElse(null);
        boolean otherFile = manifest != null && !manifest.file().equals(file);
        if (manifest != null) {
            // Kept through a flush, after which nothing else tells.
            superseded = otherFile && manifest.startedAtMs() >= me.startedAtMs();
            ownsKeys = !otherFile;
        }
        if (superseded) {
            return Role.SUPERSEDED;
        }
        // Two processes that each need longer than a lease for the same step would depose each other for ever.
        long patienceMs = me.tuning().leaseMs() << Math.min(MAX_PATIENCE_DOUBLINGS, Math.max(0, shortReigns - 2));
        boolean taken = Freshness.hasWriter(state, patienceMs) && !me.writer().equals(state.writer());
        return taken && !otherFile ? Role.STANDBY : Role.WRITER;
    }

    /** Whether this process has seen its own file in force. */
    boolean ownsKeys() {
        return ownsKeys;
    }

    void started() {
        ownsKeys = true;
    }

    void claimed(long nowMs) {
        claimedAtMs = nowMs;
    }

    /** The lease was taken by another process. */
    void deposed(Identity me) {
        boolean brief = me.edges().nowMs() - claimedAtMs
                < SHORT_REIGN_LEASES * me.tuning().leaseMs();
        shortReigns = brief ? shortReigns + 1 : 0;
    }
}
