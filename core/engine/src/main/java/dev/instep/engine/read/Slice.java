package dev.instep.engine.read;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.state.Outline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of members, as the target holds them and as JSON. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Slice(List<byte[]> members, byte[] json, Result.Paging paging) {
    static Slice of(Outline outline, List<byte[]> members, long total, @Nullable String next) {
        return new Slice(
                members, TypedText.members(requireNonNull(outline.member()), members), new Result.Paging(total, next));
    }
}
