package dev.instep.source.mysql.log;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.instep.source.mysql.value.Bytes;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.source.LogLostException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;

/** Unpacks a transaction that MySQL compressed, one event at a time. */
final class CompressedTransaction {
    private static final int END_OF_FIELDS = 0;
    private static final int COMPRESSION_FIELD = 2;
    private static final int PLAIN_SIZE_FIELD = 3;
    private static final int ZSTD = 0;
    private static final int NONE = 255;

    private CompressedTransaction() {}

    static void unpack(Event payload, Transactions transactions) throws IOException {
        byte[] bytes = payload.bytes;
        long compression = NONE;
        long plainBytes = 0;
        int at = payload.body();
        while (bytes[at] != END_OF_FIELDS) {
            int valueAt = at + 1 + Bytes.packedSize(bytes, at + 1);
            if (bytes[at] == COMPRESSION_FIELD) {
                compression = Bytes.packed(bytes, valueAt);
            } else if (bytes[at] == PLAIN_SIZE_FIELD) {
                plainBytes = Bytes.packed(bytes, valueAt);
            }
            at = valueAt + (int) Bytes.packed(bytes, at + 1);
        }
        if ((compression != ZSTD && compression != NONE) || plainBytes == 0) {
            throw new RefusedException(
                    "The log holds a transaction compressed in an unknown way (" + compression + ").",
                    "Run: SET PERSIST binlog_transaction_compression = OFF; then drop the pipeline and run it again.");
        }
        InputStream head = new ByteArrayInputStream(bytes, at + 1, payload.end - at - 1);
        InputStream packed = payload.rest == null ? head : new SequenceInputStream(head, payload.rest);
        try (InputStream plain =
                compression == ZSTD ? new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE) : packed) {
            readEvents(new DataInputStream(plain), plainBytes, transactions);
        } catch (ZstdIOException e) {
            throw new LogLostException("A compressed transaction of the log is damaged: " + e.getMessage() + ".");
        }
    }

    private static void readEvents(DataInputStream in, long total, Transactions transactions) throws IOException {
        ByteSink buffer = new ByteSink();
        Event event = new Event();
        for (long left = total; left > 0; left -= buffer.size()) {
            buffer.clear().extend(Event.HEADER_BYTES);
            in.readFully(buffer.array(), 0, Event.HEADER_BYTES);
            event.point(buffer.array(), 0, Event.HEADER_BYTES);
            int bodyBytes = event.length() - Event.HEADER_BYTES;
            buffer.extend(bodyBytes);
            in.readFully(buffer.array(), Event.HEADER_BYTES, bodyBytes);
            event.point(buffer.array(), 0, buffer.size());
            transactions.accept(event);
        }
    }
}
