package dev.instep.source.mysql.log;

import dev.instep.source.mysql.value.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Cuts the server's stream into packets inside one large buffer, so that an event is decoded where it arrived. */
final class Packets {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int HEADER_BYTES = 4;

    /** A packet of this length is continued in the next. */
    private static final int FULL = 0xFF_FFFF;

    private static final int LONG_EVENT_HEAD = 256;

    private final InputStream in;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final InputStream rest = new Rest();
    private int position;
    private int limit;
    private int leftInPacket;
    private boolean continued;

    Packets(InputStream in) {
        this.in = in;
    }

    /** Points the event at the next packet, without its first byte, and gives that byte: 0 before an event. */
    int next(Event event) throws IOException {
        if (leftInPacket > 0 || continued) {
            rest.transferTo(OutputStream.nullOutputStream());
        }
        readHeader();
        int length = leftInPacket;
        int head = length <= BUFFER_BYTES ? length : LONG_EVENT_HEAD;
        require(head);
        int status = buffer[position] & 0xFF;
        event.point(buffer, position + 1, position + head);
        position += head;
        leftInPacket -= head;
        if (head < length) {
            // A compressed transaction can be of any size, and is unpacked as it arrives.
            boolean streamed = event.type() == Event.TRANSACTION_PAYLOAD;
            byte[] own = new byte[streamed ? head - 1 : event.length()];
            System.arraycopy(buffer, event.start, own, 0, head - 1);
            event.point(own, 0, own.length);
            if (streamed) {
                event.rest = rest;
            } else if (rest.readNBytes(own, head - 1, own.length - head + 1) < own.length - head + 1) {
                throw new EOFException("an event is shorter than its header says");
            }
        }
        return status;
    }

    private void readHeader() throws IOException {
        require(HEADER_BYTES);
        leftInPacket = (int) Bytes.little(buffer, position, 3);
        continued = leftInPacket == FULL;
        position += HEADER_BYTES;
    }

    private void require(int count) throws IOException {
        if (limit - position >= count) {
            return;
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit < count) {
            int read = in.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                throw new EOFException("the server closed the connection");
            }
            limit += read;
        }
    }

    /** What remains of the current packet and of those that continue it. */
    private final class Rest extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            while (leftInPacket == 0) {
                if (!continued) {
                    return -1;
                }
                readHeader();
            }
            require(1);
            int count = Math.min(Math.min(length, leftInPacket), limit - position);
            System.arraycopy(buffer, position, target, offset, count);
            position += count;
            leftInPacket -= count;
            return count;
        }
    }
}
