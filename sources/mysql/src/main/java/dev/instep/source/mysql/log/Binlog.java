package dev.instep.source.mysql.log;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.mysql.position.BinlogPosition;
import dev.instep.source.mysql.position.Gtids;
import dev.instep.source.mysql.position.LogFile;
import dev.instep.source.mysql.server.Hosting;
import dev.instep.source.mysql.server.Server;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogLostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers questions about a server's log without following it. Thread-safe. */
public final class Binlog {
    private static final int NO_BINARY_LOGGING = 1381;

    private final Server server;
    private final Hosting hosting;

    /** The end as last seen. Its file's time of creation takes a connection to learn, so it is asked once. */
    private volatile @Nullable BinlogPosition lastEnd;

    /** The file being written, and the filters on what is logged. */
    public record Status(String file, long offset, String onlyDatabases, String ignoredDatabases) {}

    public Binlog(Server server) {
        this(server, Hosting.of(server));
    }

    public Binlog(Server server, Hosting hosting) {
        this.server = server;
        this.hosting = hosting;
    }

    public Problem turnedOff() {
        return Problem.unlogged("The server has log_bin=OFF, so it keeps no log of changes.", hosting.turnLogOn());
    }

    public Hosting hosting() {
        return hosting;
    }

    public Status status() {
        boolean renamed = !server.facts().mariaDb() && server.facts().version() >= 80_200;
        List<List<String>> rows = monitor(renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
        if (rows.isEmpty()) {
            throw new RefusedException(List.of(turnedOff()));
        }
        List<String> row = rows.get(0);
        return new Status(row.get(0), Long.parseLong(row.get(1)), row.get(2), row.get(3));
    }

    /** It has no GTIDs: the server gives no set that is sure to match the offset. */
    public BinlogPosition end() {
        BinlogPosition last = lastEnd;
        Status status = status();
        LogFile file = last == null || status.offset() < last.offset() ? null : last.file();
        if (file == null || !file.name().equals(status.file())) {
            file = identify(status);
        }
        BinlogPosition end = BinlogPosition.at(file, status.offset());
        lastEnd = end;
        return end;
    }

    /** The end, trusting nothing that was learnt before. */
    public BinlogPosition freshEnd() {
        forgetFile();
        return end();
    }

    void forgetFile() {
        lastEnd = null;
    }

    private LogFile identify(Status status) {
        try (Dump dump = new Dump(server, Dump.PROBE)) {
            dump.request(status.file(), Dump.FIRST_OFFSET);
            return new LogFile(
                    server.facts().identity(),
                    status.file(),
                    Resumption.formatDescription(dump).epochSecond());
        } catch (LogLostException e) {
            throw new UnavailableException("The log changed while its end was being read. " + e.getMessage());
        }
    }

    public Optional<String> whyLost(BinlogPosition position) {
        try (Dump dump = new Dump(server, Dump.PROBE)) {
            LogFile file = position.fileOn(server.facts().identity());
            if (file == null) {
                Resumption.byGtids(dump, this, position);
                Resumption.formatDescription(dump);
            } else {
                Resumption.byOffset(dump, this, file, position);
            }
            return Optional.empty();
        } catch (LogLostException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Refuses an account that may not read the log. */
    public void checkReadable() {
        try (Dump dump = new Dump(server, Dump.PROBE)) {
            dump.request("", Dump.FIRST_OFFSET);
            dump.next();
        } catch (LogLostException ignored) {
            // The server checks the privilege before it looks for a file.
        }
    }

    /** How long the server keeps a file; 0 for ever, or where its variables do not tell. */
    public long retentionSeconds() {
        if (hosting.purgesLogItself()) {
            return 0;
        }
        Map<String, String> settings =
                server.variables("binlog_expire_logs_seconds", "expire_logs_days", "binlog_expire_logs_auto_purge");
        long seconds = Long.parseLong(settings.getOrDefault("binlog_expire_logs_seconds", "0"));
        double days = Double.parseDouble(settings.getOrDefault("expire_logs_days", "0"));
        return "OFF".equals(settings.get("binlog_expire_logs_auto_purge"))
                ? 0
                : seconds > 0 ? seconds : Math.round(days * 86_400);
    }

    /** Whether the log and the tables hold the same commits after a loss of power. MariaDB's default is no. */
    boolean outlivesCrashes() {
        Map<String, String> settings = server.variables("sync_binlog", "innodb_flush_log_at_trx_commit");
        return "1".equals(settings.get("sync_binlog"))
                && settings.getOrDefault("innodb_flush_log_at_trx_commit", "").matches("[13]");
    }

    /** The file's size, or -1 if there is no such file. */
    long size(String file) {
        return monitor("SHOW BINARY LOGS").stream()
                .filter(row -> row.get(0).equals(file))
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .findFirst()
                .orElse(-1);
    }

    /** The transactions that the server has; null unless it gives each a GTID. */
    @Nullable
    Gtids gtids() {
        boolean mariaDb = server.facts().mariaDb();
        String sql =
                mariaDb ? "SELECT 'ON', @@global.gtid_binlog_pos" : "SELECT @@global.gtid_mode, @@global.gtid_executed";
        List<String> row =
                server.pool().use(connection -> Sql.rows(connection, sql)).get(0);
        return row.get(0).equals("ON") ? Gtids.parse(mariaDb, row.get(1)) : null;
    }

    private List<List<String>> monitor(String sql) {
        return server.pool().use(connection -> {
            try {
                return Sql.rows(connection, sql);
            } catch (SQLException e) {
                if (Server.isDenied(e)) {
                    throw lacks(server, "REPLICATION CLIENT");
                }
                if (e.getErrorCode() == NO_BINARY_LOGGING) {
                    throw new RefusedException(List.of(turnedOff()));
                }
                throw e;
            }
        });
    }

    public static RefusedException lacks(Server server, String privilege) {
        String account = server.facts().account();
        return new RefusedException(
                "The account " + account + " lacks the privilege " + privilege + ".",
                "Run: GRANT " + privilege + " ON *.* TO " + account + ";");
    }
}
