package dev.instep.source.mysql.log;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.mysql.server.Server;
import dev.instep.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** Tells whether the server takes changes from another without logging them. It can start to at any time. */
public final class Replication {
    private final Server server;
    private final Binlog binlog;
    private final Map<String, String> settings;

    public Replication(Server server, Binlog binlog) {
        this.server = server;
        this.binlog = binlog;
        this.settings = server.variables("log_slave_updates", "log_replica_updates", "wsrep_on");
    }

    public Optional<Problem> problem() {
        String name = settings.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
        if (!"OFF".equals(settings.get(name))) {
            return Optional.empty();
        }
        String cause =
                "The server is a replica with " + name + "=OFF, so its log lacks the changes that it replicates.";
        String cure =
                "Put " + name + "=ON in " + binlog.hosting().settings() + " and restart it, or follow the primary.";
        // A Galera node is a replica of its peers.
        if ("ON".equals(settings.get("wsrep_on")) || server.pool().use(this::isReplica)) {
            return Optional.of(Problem.unlogged(cause, cure));
        }
        return server.facts().mariaDb() && server.pool().use(Replication::seemsPausedReplica)
                ? Optional.of(Problem.error(cause, cure))
                : Optional.empty();
    }

    /** So does a promoted primary that is made read-only, so this proves no missed change. */
    private static boolean seemsPausedReplica(Connection connection) throws SQLException {
        return Sql.value(connection, "SELECT @@read_only AND @@gtid_slave_pos <> ''")
                .equals("1");
    }

    private boolean isReplica(Connection connection) throws SQLException {
        if (server.facts().mariaDb()) {
            // SHOW SLAVE STATUS would take one more privilege.
            return Sql.rows(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'").stream()
                    .anyMatch(row -> !row.get(1).equals("0"));
        }
        try {
            return !Sql.rows(
                            connection, server.facts().version() < 80_022 ? "SHOW SLAVE STATUS" : "SHOW REPLICA STATUS")
                    .isEmpty();
        } catch (SQLException e) {
            if (Server.isDenied(e)) {
                throw Binlog.lacks(server, "REPLICATION CLIENT");
            }
            throw e;
        }
    }
}
