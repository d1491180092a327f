package dev.instep.source.mysql.value;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.row.ByteSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A character set that is not Unicode, as the server itself converts it. Java's tables differ from the server's in
 * many places, and from one JDK to the next.
 */
final class CodeTable implements Encoding {
    private static final int CODE_POINT_BITS = 21;
    private static final long GB18030_SUPPLEMENTARY = 0x9030_8130L;
    private static final String NIBBLES = IntStream.range(0, 16)
            .mapToObj(nibble -> "SELECT " + nibble + " AS n")
            .collect(joining(" UNION ALL "));

    private final int[] singleBytes = new int[256];

    /** For each longer character its bytes, and below them its code point. Sorted. */
    private final long[] sequences;

    private final BitSet held = new BitSet();
    private final boolean extendsAscii;
    private final boolean gb18030;

    private CodeTable(List<List<String>> characters, boolean gb18030) {
        this.gb18030 = gb18030;
        Arrays.fill(singleBytes, -1);
        LongStream.Builder longer = LongStream.builder();
        for (List<String> character : characters) {
            long code = Long.parseLong(character.get(0), 16);
            int codePoint = character.get(1).isEmpty() ? '?' : Integer.parseInt(character.get(1), 16);
            held.set(codePoint);
            if (code < singleBytes.length) {
                // MySQL takes some lone first bytes of longer characters for valid, with no meaning.
                singleBytes[(int) code] = code >= 0x80 && codePoint == '?' ? -1 : codePoint;
            } else {
                longer.add(code << CODE_POINT_BITS | codePoint);
            }
        }
        sequences = longer.build().sorted().toArray();
        extendsAscii = IntStream.range(0, 128).allMatch(code -> singleBytes[code] == code);
    }

    /** Has the server convert every sequence of bytes that could be one character. */
    static CodeTable ask(Connection connection, String charset) throws SQLException {
        String maxBytes = Sql.value(
                connection,
                "SELECT MAXLEN FROM information_schema.CHARACTER_SETS WHERE CHARACTER_SET_NAME = ?",
                charset);
        List<String> candidates = new ArrayList<>(List.of("SELECT CHAR(n) AS c FROM octet"));
        if (!maxBytes.equals("1")) {
            candidates.add("SELECT CHAR(a.n, b.n) FROM octet a, octet b WHERE a.n > 128 AND b.n >= 64");
        }
        if (maxBytes.equals("3")) {
            candidates.add("SELECT CHAR(143, a.n, b.n) FROM octet a, octet b WHERE a.n > 160 AND b.n > 160");
        }
        if (maxBytes.equals("4")) {
            candidates.add("SELECT CHAR(129 + a.n, 48 + b.n, c.n, 48 + d.n) FROM nibble a, nibble b, octet c, nibble d"
                    + " WHERE a.n < 4 AND b.n < 10 AND c.n > 128 AND d.n < 10");
        }
        String sql = """
                WITH nibble AS (%1$s), octet AS (SELECT h.n * 16 + l.n AS n FROM nibble h, nibble l)
                SELECT HEX(c), HEX(CONVERT(CONVERT(c USING %2$s) USING utf32)) FROM (%3$s) candidate
                WHERE CHAR_LENGTH(CONVERT(c USING %2$s)) = 1 AND HEX(CONVERT(c USING %2$s)) = HEX(c)
                """.formatted(NIBBLES, charset, String.join(" UNION ALL ", candidates));
        return new CodeTable(Sql.rows(connection, sql), charset.equals("gb18030"));
    }

    @Override
    public void writeUtf8(byte[] bytes, int from, int to, ByteSink out) {
        if (extendsAscii && Bytes.isAscii(bytes, from, to)) {
            out.write(bytes, from, to - from);
            return;
        }
        int at = from;
        while (at < to) {
            int length = 1;
            int codePoint = singleBytes[bytes[at] & 0xFF];
            while (codePoint < 0 && length < Math.min(4, to - at)) {
                codePoint = find(Bytes.big(bytes, at, ++length));
            }
            writeCodePoint(codePoint < 0 ? '?' : codePoint, out);
            at += codePoint < 0 ? 1 : length;
        }
    }

    private int find(long code) {
        if (gb18030 && code >= 0x8500_0000L) {
            // Beyond the basic plane, GB18030 counts through Unicode in order.
            long codePoint = Character.MIN_SUPPLEMENTARY_CODE_POINT + rank(code) - rank(GB18030_SUPPLEMENTARY);
            return code >= GB18030_SUPPLEMENTARY && codePoint <= Character.MAX_CODE_POINT ? (int) codePoint : '?';
        }
        int found = Arrays.binarySearch(sequences, code << CODE_POINT_BITS);
        int index = found < 0 ? -found - 1 : found;
        return index < sequences.length && sequences[index] >> CODE_POINT_BITS == code
                ? (int) sequences[index] & ((1 << CODE_POINT_BITS) - 1)
                : -1;
    }

    private static long rank(long code) {
        return (((code >> 24) * 10 + (code >> 16 & 0xFF)) * 126 + (code >> 8 & 0xFF)) * 10 + (code & 0xFF);
    }

    static void writeCodePoint(int codePoint, ByteSink out) {
        if (codePoint < 0x80) {
            out.write(codePoint);
        } else if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
            writeCodePoint(0xFFFD, out);
        } else {
            int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
            out.write(0xFF80 >> following | codePoint >> (6 * following));
            for (int left = following - 1; left >= 0; left--) {
                out.write(0x80 | (codePoint >> (6 * left) & 0x3F));
            }
        }
    }

    @Override
    public boolean holds(int codePoint) {
        return gb18030 || held.get(codePoint);
    }
}
