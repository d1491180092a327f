package dev.instep.bench.database;

import dev.instep.kit.PostgresServer;

/** PostgreSQL 18, set up so that a backlog is quick to write. */
public final class Postgres implements DatabaseServer {
    private final PostgresServer server = PostgresServer.start(
            PostgresServer.Version.V18, "shared_buffers=1GB", "max_wal_size=8GB", "checkpoint_timeout=1h");
    private final boolean singleRowStatements;

    public Postgres(boolean singleRowStatements) {
        this.singleRowStatements = singleRowStatements;
    }

    @Override
    public String description() {
        return "PostgreSQL " + server.queryValue("SHOW server_version") + " (no wait for the disk)";
    }

    @Override
    public ProcessHandle process() {
        return server.handle();
    }

    @Override
    public String debeziumConnector() {
        return "postgres";
    }

    @Override
    public Database create(Table table) {
        return new PostgresTable(server.createDatabase(), table, singleRowStatements);
    }

    @Override
    public void close() {
        server.close();
    }
}
