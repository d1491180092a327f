package dev.instep.engine.read;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view's key, with the placeholders' texts that it was made of. Equal if the keys are. */
@SuppressWarnings("ArrayRecordComponent")
record Address(byte[] key, List<byte[]> values) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address address && Arrays.equals(key, address.key);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(key);
    }
}
