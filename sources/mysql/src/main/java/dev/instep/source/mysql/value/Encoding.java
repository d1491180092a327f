package dev.instep.source.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import java.nio.charset.Charset;

/** A character set of the server's. */
interface Encoding {
    Encoding UTF8MB4 = new Unicode(UTF_8, Character.MAX_CODE_POINT);

    void writeUtf8(byte[] bytes, int from, int to, ByteSink out);

    boolean holds(int codePoint);

    /** The servers check the UTF-8 that they store, but let surrogates through. */
    static boolean isWellFormed(byte[] utf8, int from, int to) {
        if (!Bytes.isAscii(utf8, from, to)) {
            for (int at = from; at + 1 < to; at++) {
                if (utf8[at] == (byte) 0xED && (utf8[at + 1] & 0xFF) >= 0xA0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** An encoding of Unicode, on which Java and the servers agree. */
    record Unicode(Charset charset, int maxCodePoint) implements Encoding {
        @Override
        public void writeUtf8(byte[] bytes, int from, int to, ByteSink out) {
            if (charset.equals(UTF_8) && isWellFormed(bytes, from, to)) {
                out.write(bytes, from, to - from);
            } else {
                out.writeUtf8(new String(bytes, from, to - from, charset));
            }
        }

        @Override
        public boolean holds(int codePoint) {
            return codePoint <= maxCodePoint;
        }
    }
}
