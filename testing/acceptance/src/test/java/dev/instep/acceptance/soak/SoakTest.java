package dev.instep.acceptance.soak;

import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.InstepProcess;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Half a minute of faults in quick succession, or as long a soak as {@code ./soak} asks for. */
class SoakTest {
    @Test
    void endsEqualAfterEveryRoundOfFaults() {
        Integer minutes = Integer.getInteger("soak.minutes");
        Random random = Writers.seeded("soak");
        InstepProcess.build();
        try (SoakSource source = SoakSource.start(System.getProperty("soak.source"));
                Soak soak = new Soak(source, random)) {
            if (minutes == null) {
                soak.run(Duration.ofSeconds(30), Duration.ofSeconds(2));
            } else {
                soak.run(Duration.ofMinutes(minutes), Duration.ofMillis(4500));
            }
        }
    }
}
