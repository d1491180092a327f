package dev.instep.spi.target;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Lookup}, which says what the parts mean.
 *
 * @param value as {@link Target#values} gives it; {@link Entry#OTHER_TYPE} for any lookup of a key of another type
 * @param server stands for the server process that answered a scan
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Found(byte @Nullable [] value, long number, List<Entry> entries, int server) {
    public static Found of(byte @Nullable [] value) {
        return new Found(value, 0, List.of(), 0);
    }
}
