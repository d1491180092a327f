package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.target.Fields;
import dev.instep.spi.target.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the values of {@link Shape#RECORD}. */
public final class Records {
    private Records() {}

    /** Fields by name; each value is bytes, one to a character, so that equal maps are equal records. */
    public static Map<String, String> fields(byte[] packed) {
        List<byte[]> parts = Fields.unpack(packed);
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i + 1 < parts.size(); i += 2) {
            fields.put(new String(parts.get(i), UTF_8), new String(parts.get(i + 1), ISO_8859_1));
        }
        return fields;
    }
}
