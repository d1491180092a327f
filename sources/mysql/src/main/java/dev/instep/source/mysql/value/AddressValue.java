package dev.instep.source.mysql.value;

import static java.util.stream.Collectors.joining;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MariaDB's UUID, INET4 and INET6, which the log holds as bytes, in the text that the server gives them. */
final class AddressValue extends Value {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern INET_FORM = Pattern.compile("[\\p{XDigit}:.]{2,45}");

    private final boolean uuid;
    private final int length;

    AddressValue(SqlType type) {
        uuid = type.name().equals("uuid");
        length = type.name().equals("inet4") ? 4 : 16;
    }

    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == LoggedType.STRING && logged.size() == length;
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        byte[] whole = new byte[length];
        System.arraycopy(bytes, from, whole, 0, to - from);
        if (uuid) {
            out.writeUtf8(new UUID(Bytes.big(whole, 0, 8), Bytes.big(whole, 8, 8)).toString());
        } else {
            out.writeUtf8(length == 4 ? dotted(whole) : inet6(whole));
        }
        return Cell.TEXT;
    }

    private static String dotted(byte[] address) {
        return IntStream.range(address.length - 4, address.length)
                .mapToObj(at -> Integer.toString(address[at] & 0xFF))
                .collect(joining("."));
    }

    /** The first of the longest runs of zero groups becomes "::", even a run of one. */
    private static String inet6(byte[] address) {
        List<String> groups = IntStream.range(0, 8)
                .mapToObj(group -> Long.toHexString(Bytes.big(address, group * 2, 2)))
                .toList();
        int gapEnd = 0;
        int gap = 0;
        int run = 0;
        for (int group = 0; group < 8; group++) {
            run = groups.get(group).equals("0") ? run + 1 : 0;
            if (run > gap) {
                gap = run;
                gapEnd = group + 1;
            }
        }
        if (gap == 0) {
            return String.join(":", groups);
        }
        if (gap == gapEnd && (gap == 6 || (gap == 5 && groups.get(5).equals("ffff")))) {
            return (gap == 6 ? "::" : "::ffff:") + dotted(address);
        }
        return String.join(":", groups.subList(0, gapEnd - gap)) + "::" + String.join(":", groups.subList(gapEnd, 8));
    }

    @Override
    public String select(String column) {
        return "CAST(" + column + " AS BINARY(" + length + "))";
    }

    @Override
    public @Nullable String literal(Row row, int column) {
        String text = row.text(column);
        return (uuid ? UUID_FORM : INET_FORM).matcher(text).matches() ? "'" + text + "'" : null;
    }
}
