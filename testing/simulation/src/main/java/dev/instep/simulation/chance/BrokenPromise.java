package dev.instep.simulation.chance;

/** What a simulation looks for. An error, so that the engine does not take it for an outage and carry on. */
public final class BrokenPromise extends AssertionError {
    public BrokenPromise(String promise, String how) {
        super(promise + ": " + how);
    }
}
