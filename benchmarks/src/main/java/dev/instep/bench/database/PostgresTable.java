package dev.instep.bench.database;

import static java.util.stream.Collectors.joining;

import dev.instep.kit.KitException;
import dev.instep.kit.Ports;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.Wait;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A workload's table in a PostgreSQL database of its own. */
final class PostgresTable implements Database {
    private static final String SAVED = "saved_";

    private final PostgresDatabase database;
    private final Table table;
    private final SqlText sql;
    private final boolean singleRowStatements;
    private final Connection connection;
    private int savedSlots;

    PostgresTable(PostgresDatabase database, Table table, boolean singleRowStatements) {
        this.database = database;
        this.table = table;
        this.sql = new SqlText(table);
        this.singleRowStatements = singleRowStatements;
        // The workloads give a boolean as 0 or 1.
        String columns = String.join(", ", table.columns())
                .replace("DATETIME", "TIMESTAMP")
                .replace("BOOLEAN", "SMALLINT");
        database.execute("CREATE TABLE %s (%s, PRIMARY KEY (%s))"
                .formatted(table.name(), columns, String.join(", ", table.keyNames())));
        String url = database.server().jdbcUrl(database.name()) + "&preferQueryMode=simple";
        this.connection = KitException.attempt("connect to PostgreSQL", () -> DriverManager.getConnection(url));
    }

    @Override
    public String url() {
        return database.url();
    }

    @Override
    public Map<String, String> debeziumSettings() {
        return Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "database.hostname", Ports.HOST,
                "database.port", String.valueOf(database.server().port()),
                "database.user", "postgres",
                "database.password", "",
                "database.sslmode", "disable",
                "database.dbname", database.name(),
                "plugin.name", "pgoutput");
    }

    /** A slot cannot go back, so each launch gets a copy of the one that was left. */
    @Override
    public Runnable saveLogPlace() {
        Map<String, String> copies = new HashMap<>();
        for (String slot : consumersSlots()) {
            String copy = SAVED + database.name() + "_" + savedSlots++;
            copySlot(slot, copy);
            copies.put(slot, copy);
        }
        dropConsumersSlots();
        return () -> {
            dropConsumersSlots();
            copies.forEach((slot, copy) -> copySlot(copy, slot));
        };
    }

    @Override
    public void write(List<List<Change>> transactions) {
        execute(transactions.stream()
                .map(changes -> "BEGIN;" + sql.statements(changes, singleRowStatements) + "COMMIT;")
                .collect(joining()));
    }

    @Override
    public void commit(List<Change> transaction, Runnable beforeCommit) {
        execute("BEGIN;" + sql.statements(transaction, singleRowStatements));
        beforeCommit.run();
        execute("COMMIT");
    }

    @Override
    public void fill(Change insert) {
        execute(sql.statement(insert));
    }

    @Override
    public void scan(Consumer<List<String>> rows) {
        String columns = table.columns().stream()
                .map(column -> (column.contains("DATETIME") ? "to_char(%s, 'YYYY-MM-DD HH24:MI:SS.MS')" : "%s")
                        .replace("%s", column.substring(0, column.indexOf(' '))))
                .collect(joining(","));
        KitException.perform("read " + table.name(), () -> {
            try (Connection reading = database.connect()) {
                reading.setAutoCommit(false);
                SqlText.read(reading, "SELECT " + columns + " FROM " + table.name(), rows);
            }
        });
    }

    @Override
    public void close() {
        KitException.perform("disconnect from PostgreSQL", connection::close);
        database.close();
    }

    /** The slots that consumers have made, once none is being read. */
    private List<String> consumersSlots() {
        String slots = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";
        Wait.until(
                "the slots to be free",
                () -> database.query(slots + " AND active").isEmpty());
        return database.query(slots).stream()
                .map(row -> row.get(0))
                .filter(slot -> !slot.startsWith(SAVED))
                .toList();
    }

    private void dropConsumersSlots() {
        consumersSlots().forEach(slot -> execute("SELECT pg_drop_replication_slot('" + slot + "')"));
    }

    private void copySlot(String from, String to) {
        execute("SELECT pg_copy_logical_replication_slot('" + from + "', '" + to + "')");
    }

    private void execute(String statements) {
        SqlText.execute(connection, statements);
    }
}
