package dev.instep.source.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.server.Server;
import dev.instep.source.mysql.value.Bytes;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which the server sends its log. The JDBC driver logs in, the binlog library asks for the log on the
 * same socket, and the events are checked and handed on as bytes. One thread reads; any may close.
 */
final class Dump implements AutoCloseable {
    static final long FIRST_OFFSET = 4;

    /** The replica id of a reader that takes no other's place, and is sent no more than the log holds now. */
    static final long PROBE = 0;

    private static final String SESSION = "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
            + " @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000, @mariadb_slave_capability = 4";
    private static final int CHECKSUM_BYTES = 4;
    private static final int ERROR = 0xFF;
    private static final int LOG_UNREADABLE = 1236;
    private static final int MARIADB_SAME_ID = 4052;
    private static final Set<Integer> DENIED = Set.of(1045, 1227);

    private final Server server;
    private final long replicaId;
    private final Event event = new Event();
    private final CRC32 checksum = new CRC32();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private @Nullable Packets packets;
    private boolean checksummed;

    Dump(Server server, long replicaId) {
        this.server = server;
        this.replicaId = replicaId;
    }

    /** An empty name asks for the oldest file. */
    void request(String file, long offset) {
        request(SESSION, new DumpBinaryLogCommand(replicaId, file, offset));
    }

    /** Asks for every transaction but these. */
    void request(Gtids applied) {
        if (applied.isMariaDb()) {
            request(
                    SESSION + ", @slave_gtid_strict_mode = 1, @slave_connect_state = X'"
                            + HexFormat.of().formatHex(applied.toString().getBytes(UTF_8)) + "'",
                    new DumpBinaryLogCommand(replicaId, "", FIRST_OFFSET));
        } else {
            request(
                    SESSION,
                    new DumpBinaryLogGtidCommand(replicaId, "", FIRST_OFFSET, new GtidSet(applied.toString())));
        }
    }

    private void request(String session, Command command) {
        try {
            Sql.execute(server.connect(this::adopt), session);
            Socket socket = sockets.get(sockets.size() - 1);
            socket.setSoTimeout(ConnectionPool.USUAL_TIMEOUT_MS);
            PacketChannel channel = new PacketChannel(socket);
            channel.authenticationComplete();
            channel.write(command);
            packets = new Packets(socket.getInputStream());
        } catch (SQLException e) {
            throw server.failure(e);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    private void adopt(Socket socket) {
        sockets.add(socket);
        if (closed) {
            close();
        }
    }

    /** The next event; null if the server ended the log, as it does for a probe and when it stops. */
    @Nullable
    Event next() {
        try {
            int status = requireNonNull(packets).next(event);
            if (status == ERROR) {
                throw failure(new ErrorPacket(Arrays.copyOfRange(event.bytes, event.start, event.end)));
            }
            if (status != 0) {
                return null;
            }
        } catch (IOException e) {
            throw broken(e);
        }
        if (event.end - event.start < Event.HEADER_BYTES) {
            throw new LogLostException("The log holds no event where one should start.");
        }
        if (event.type() == Event.FORMAT_DESCRIPTION) {
            checksummed = event.bytes[event.end - CHECKSUM_BYTES - 1] == 1;
        } else if (checksummed && event.rest == null) {
            event.end -= CHECKSUM_BYTES;
            checksum.reset();
            checksum.update(event.bytes, event.start, event.end - event.start);
            if (checksum.getValue() != Bytes.little(event.bytes, event.end, CHECKSUM_BYTES)) {
                throw new LogLostException("An event of the log fails its checksum.");
            }
        }
        return event;
    }

    UnavailableException broken(IOException cause) {
        return new UnavailableException(
                cause instanceof SocketTimeoutException
                        ? "The log of " + server.address() + " has been silent for ten seconds."
                        : "The link to the log of " + server.address() + " broke: " + cause.getMessage() + ".",
                cause);
    }

    private RuntimeException failure(ErrorPacket error) {
        String message = error.getErrorMessage();
        if (error.getErrorCode() == MARIADB_SAME_ID || message.contains("with the same server_uuid/server_id")) {
            String cause = "Another reader of the log of " + server.address() + " uses the same replica id, server_id="
                    + replicaId + ".";
            return replicaId == server.address().replicaId()
                    ? new RefusedException(
                            cause, "Give each its own server_id in the URL, or remove the option to get a random one.")
                    : new UnavailableException(cause);
        }
        if (DENIED.contains(error.getErrorCode())) {
            return Binlog.lacks(server, "REPLICATION SLAVE");
        }
        if (error.getErrorCode() == LOG_UNREADABLE) {
            return new LogLostException("The server cannot send its log: " + message);
        }
        return new UnavailableException(server.address() + " stopped sending its log: " + message);
    }

    /** Closes the TCP socket beneath any TLS, which never waits for the other side. */
    @Override
    public void close() {
        closed = true;
        try {
            if (!sockets.isEmpty()) {
                sockets.get(0).close();
            }
        } catch (IOException ignored) {
            // It was broken already.
        }
    }
}
