package dev.instep.spi.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
    private static String written(Consumer<ByteSink> write) {
        ByteSink out = new ByteSink();
        write.accept(out);
        return new String(out.toBytes(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({
        "0.7,0.7",
        "1,1",
        "-0.0,-0",
        "2e23,2e+23",
        "1e20,100000000000000000000",
        "1e-6,0.000001",
        "1.5e-7,1.5e-7",
        "12345678.9,12345678.9",
        "NaN,NaN",
        "-Infinity,-Infinity"
    })
    void writesTheShortestDouble(double value, String text) {
        assertThat(written(out -> ValueText.writeDouble(out, value))).isEqualTo(text);
    }

    @Test
    void everyNumberReadsBack() {
        long seed = Long.getLong("seed", System.nanoTime());
        Random random = new Random(seed);
        for (int i = 0; i < 20_000; i++) {
            long bits = random.nextLong() >> random.nextInt(64);
            double wide = Double.longBitsToDouble(random.nextLong());
            float narrow = Float.intBitsToFloat(random.nextInt());
            assertThat(written(out -> out.writeLong(bits))).as("seed %d", seed).isEqualTo(Long.toString(bits));
            assertThat(Double.valueOf(written(out -> ValueText.writeDouble(out, wide))))
                    .as("seed %d", seed)
                    .isEqualTo(Double.valueOf(wide));
            assertThat(Float.valueOf(written(out -> ValueText.writeFloat(out, narrow))))
                    .as("seed %d", seed)
                    .isEqualTo(Float.valueOf(narrow));
        }
    }

    @Test
    void writesTimesWithoutTrailingZeros() {
        assertThat(written(out -> ValueText.writeDateTime(out, 2026, 1, 2, 3, 4, 5, 120_000_000)))
                .isEqualTo("2026-01-02T03:04:05.12");
        assertThat(written(out -> ValueText.writeDateTime(out, 0, 0, 0, 0, 0, 0, 0)))
                .isEqualTo("0000-00-00T00:00:00");
        assertThat(written(out -> ValueText.writeTime(out, 700, 0, 0, 6000))).isEqualTo("700:00:00.000006");
        assertThat(written(out -> ValueText.writeInstant(out, -1, 1))).isEqualTo("1969-12-31T23:59:59.000000001Z");
    }

    @Test
    void escapesOnlyWhatJsonDemands() {
        assertThat(written(out -> ValueText.writeJsonString(out, "a\"b\\c\n\u0001/é🧺")))
                .isEqualTo("\"a\\\"b\\\\c\\n\\u0001/é🧺\"");
    }
}
