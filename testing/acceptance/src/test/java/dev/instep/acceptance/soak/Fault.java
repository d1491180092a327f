package dev.instep.acceptance.soak;

import dev.instep.kit.KitException;
import java.util.Random;
import java.util.function.Consumer;

/**
 * One kind of fault.
 *
 * @param strike causes it and lifts it again, without waiting for Instep to recover
 */
record Fault(String name, Consumer<Random> strike) {
    /** On both sides of the lease's 2.5 seconds. */
    private static final int LONGEST_HOLD_MS = 4000;

    /** A fault that lasts for a while. */
    static Fault held(String name, Runnable cause, Runnable lift) {
        return new Fault(name, random -> {
            cause.run();
            hold(random);
            lift.run();
        });
    }

    static void hold(Random random) {
        sleep(random.nextInt(LONGEST_HOLD_MS));
    }

    static void sleep(long ms) {
        KitException.perform("sleep", () -> Thread.sleep(ms));
    }
}
