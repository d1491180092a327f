package dev.instep.engine.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.target.Fields;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Where a walk stands: a few numbers and members. Its text ends in a checksum that also covers the view, the key and
 * the order, so a cursor that was cut short or belongs to another walk is refused.
 */
record Cursor(List<Long> numbers, List<byte[]> members) {
    String write(ReadableView view, Address address, String order) {
        ByteBuffer packed = ByteBuffer.allocate(numbers.size() * Long.BYTES);
        numbers.forEach(packed::putLong);
        List<byte[]> parts = new ArrayList<>(List.of(packed.array()));
        parts.addAll(members);
        byte[] body = Fields.pack(parts);
        ByteBuffer signed =
                ByteBuffer.allocate(body.length + Integer.BYTES).put(body).putInt(checksum(view, address, order, body));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(signed.array());
    }

    /** Reads a cursor that has exactly so many numbers and members. */
    static Cursor read(
            String text, ReadableView view, Address address, String order, int numberCount, int memberCount) {
        byte[] signed;
        try {
            signed = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            throw refused();
        }
        byte[] body = Arrays.copyOf(signed, Math.max(0, signed.length - Integer.BYTES));
        List<byte[]> parts = Fields.unpack(body);
        if (parts.size() != 1 + memberCount
                || parts.get(0).length != numberCount * Long.BYTES
                || ByteBuffer.wrap(signed).getInt(body.length) != checksum(view, address, order, body)) {
            throw refused();
        }
        ByteBuffer packed = ByteBuffer.wrap(parts.get(0));
        return new Cursor(Stream.generate(packed::getLong).limit(numberCount).toList(), parts.subList(1, parts.size()));
    }

    static ReadException refused() {
        return ReadException.bad("The cursor is not one that this view gave for this key and order. "
                + "Pass a page's 'next' unchanged, or leave 'cursor' out to start again.");
    }

    private static int checksum(ReadableView view, Address address, String order, byte[] body) {
        CRC32 sum = new CRC32();
        sum.update(Fields.pack(List.of(view.name().getBytes(UTF_8), address.key(), order.getBytes(UTF_8), body)));
        return (int) sum.getValue();
    }
}
