package dev.instep.spi.target;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One atomic write: entries, and the state that describes them. With nothing in it, it renews the lease.
 *
 * @param state the fields of {@link StoredState#fields()} that change
 * @param manifest the new {@link StoredState#manifest()}, or null to keep it
 */
public record Commit(
        List<Writes> writes,
        Map<String, String> state,
        @Nullable String manifest) {}
