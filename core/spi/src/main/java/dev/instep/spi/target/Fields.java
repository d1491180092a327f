package dev.instep.spi.target;

import dev.instep.spi.row.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Packs a list of byte strings into one value. A {@link Shape#RECORD} is such a list: name, value, name, value. */
public final class Fields {
    private static final int MORE = 0x80;

    private Fields() {}

    public static void append(ByteSink out, byte[] bytes, int offset, int length) {
        int rest = length;
        for (; rest >= MORE; rest >>>= 7) {
            out.write(rest | MORE);
        }
        out.write(rest);
        out.write(bytes, offset, length);
    }

    public static byte[] pack(List<byte[]> parts) {
        ByteSink out = new ByteSink();
        parts.forEach(part -> append(out, part, 0, part.length));
        return out.toBytes();
    }

    /** The parts of a packed value; of a damaged one, those that are whole. */
    public static List<byte[]> unpack(byte[] packed) {
        List<byte[]> parts = new ArrayList<>();
        int at = 0;
        while (at < packed.length) {
            int length = 0;
            int next = MORE;
            for (int shift = 0; (next & MORE) != 0 && at < packed.length; shift += 7) {
                next = packed[at++];
                length |= (next & (MORE - 1)) << shift;
            }
            if (length < 0 || length > packed.length - at) {
                break;
            }
            parts.add(Arrays.copyOfRange(packed, at, at + length));
            at += length;
        }
        return parts;
    }
}
