package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.spi.row.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The server's character sets, each learnt when first needed. Thread-safe. */
public final class Encodings {
    private final ConnectionPool pool;
    private final Map<String, Encoding> known = new ConcurrentHashMap<>();

    public Encodings(ConnectionPool pool) {
        this.pool = pool;
    }

    Encoding of(String charset) {
        return known.computeIfAbsent(charset, name -> switch (name) {
            case "utf8mb4" -> Encoding.UTF8MB4;
            case "utf8", "utf8mb3" -> new Encoding.Unicode(UTF_8, Character.MAX_VALUE);
            case "ucs2" -> new Encoding.Unicode(StandardCharsets.UTF_16BE, Character.MAX_VALUE);
            case "utf16" -> new Encoding.Unicode(StandardCharsets.UTF_16BE, Character.MAX_CODE_POINT);
            case "utf16le" -> new Encoding.Unicode(StandardCharsets.UTF_16LE, Character.MAX_CODE_POINT);
            case "utf32" -> new Utf32();
            default -> pool.use(connection -> CodeTable.ask(connection, name));
        });
    }

    /** Java's decoder would drop a leading byte order mark, which the server keeps as a character. */
    private static final class Utf32 implements Encoding {
        @Override
        public void writeUtf8(byte[] bytes, int from, int to, ByteSink out) {
            for (int at = from; at + Integer.BYTES <= to; at += Integer.BYTES) {
                CodeTable.writeCodePoint((int) Bytes.big(bytes, at, Integer.BYTES), out);
            }
        }

        @Override
        public boolean holds(int codePoint) {
            return true;
        }
    }
}
