package dev.instep.kit;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Polls for a condition, with a limit that is generous enough for a busy machine. */
public final class Wait {
    public static final Duration LIMIT = Duration.ofMinutes(2);

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        until(() -> what, LIMIT, condition);
    }

    public static void until(Supplier<String> what, Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new KitException("Waited " + limit.toSeconds() + " s in vain for " + what.get());
            }
            KitException.perform("wait", () -> Thread.sleep(20));
        }
    }
}
