package dev.instep.source.mysql;

import dev.instep.source.mysql.log.Binlog;
import dev.instep.source.mysql.log.Replication;
import dev.instep.source.mysql.schema.Catalog;
import dev.instep.source.mysql.server.Server;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the settings and privileges that stand in the way. A privilege is tried, so that roles count as they do. */
final class Checks {
    private static final long SECONDS_A_DAY = 86_400;

    private final Server server;
    private final Catalog catalog;
    private final Binlog binlog;
    private final List<Problem> problems = new ArrayList<>();

    Checks(Server server, Catalog catalog, Binlog binlog) {
        this.server = server;
        this.catalog = catalog;
        this.binlog = binlog;
    }

    List<Problem> run(List<Table> tables) {
        Map<String, String> settings = server.variables(
                "log_bin",
                "binlog_format",
                "binlog_row_image",
                "binlog_row_value_options",
                "binlog_order_commits",
                "server_id");
        require(settings, "binlog_format", "ROW", "so its log holds statements in place of rows");
        require(settings, "binlog_row_image", "FULL", "so its log leaves columns out");
        if ("ON".equals(settings.get("log_bin"))) {
            attempt(() -> checkFilters(tables));
            attempt(() -> new Replication(server, binlog).problem().ifPresent(problems::add));
            attempt(binlog::checkReadable);
            checkWarnings(settings);
        } else {
            problems.add(binlog.turnedOff());
            attempt(binlog::status);
            attempt(binlog::checkReadable);
        }
        if (Long.toString(server.address().replicaId()).equals(settings.get("server_id"))
                && server.address().replicaId() != 0) {
            problems.add(Problem.error(
                    "The URL has server_id=" + settings.get("server_id") + ", which is the server's own.",
                    "Choose another, or remove the option to get a random one."));
        }

        tables.forEach(table -> attempt(() -> catalog.requireReadable(table)));
        return problems.stream().distinct().toList();
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (RefusedException e) {
            problems.addAll(e.problems());
        }
    }

    private void require(Map<String, String> settings, String name, String needed, String consequence) {
        if (!needed.equals(settings.get(name))) {
            problems.add(Problem.error(
                    "The server has " + name + "=" + settings.get(name) + ", " + consequence + ".",
                    set(name, "'" + needed + "'") + " Then reconnect the applications that write."));
        }
    }

    private String set(String name, String value) {
        return binlog.hosting().set(name, value, server.facts().mariaDb());
    }

    private void checkFilters(List<Table> tables) {
        Binlog.Status status = binlog.status();
        int known = problems.size();
        Stream.concat(
                        Stream.of(server.address().database()).filter(own -> tables.isEmpty()),
                        tables.stream().map(table -> catalog.name(table).schema()))
                .filter(schema -> status.onlyDatabases().isEmpty()
                        ? lists(status.ignoredDatabases(), schema)
                        : !lists(status.onlyDatabases(), schema))
                .forEach(schema -> problems.add(Problem.unlogged(
                        "The server does not log the database '" + schema + "': it has "
                                + (status.onlyDatabases().isEmpty()
                                        ? "binlog_ignore_db=" + status.ignoredDatabases()
                                        : "binlog_do_db=" + status.onlyDatabases())
                                + ".",
                        "Remove that filter from " + binlog.hosting().settings() + ", and restart it.")));
        if (problems.size() == known && !(status.onlyDatabases() + status.ignoredDatabases()).isEmpty()) {
            problems.add(Problem.warning(
                    "The server filters its log by database, so it leaves out a TRUNCATE or ALTER of a followed table that is run from a database which is not logged. Only the audit mends that.",
                    "Remove binlog_do_db and binlog_ignore_db from "
                            + binlog.hosting().settings() + ", and restart it."));
        }
    }

    private boolean lists(String names, String schema) {
        return Stream.of(names.split(",", -1))
                .anyMatch(server.facts().ignoresCase() ? schema::equalsIgnoreCase : schema::equals);
    }

    private void checkWarnings(Map<String, String> settings) {
        if (binlog.hosting().purgesLogItself()) {
            RdsRetention.warning(server).ifPresent(problems::add);
        }
        long retention = binlog.retentionSeconds();
        if (retention > 0 && retention < SECONDS_A_DAY) {
            problems.add(Problem.warning(
                    "The server keeps its log for " + retention + " seconds, so a longer stop leads to a reload.",
                    set("binlog_expire_logs_seconds", Long.toString(7 * SECONDS_A_DAY))));
        }
        if (!settings.getOrDefault("binlog_row_value_options", "").isEmpty()) {
            problems.add(Problem.warning(
                    "The server has binlog_row_value_options=PARTIAL_JSON, so each edited document is read from its table.",
                    set("binlog_row_value_options", "''")));
        }
        if ("OFF".equals(settings.get("binlog_order_commits"))) {
            problems.add(Problem.warning(
                    "The server has binlog_order_commits=OFF, so without GTIDs a read waits for a pause in commits.",
                    set("binlog_order_commits", "ON")));
        }
    }
}
