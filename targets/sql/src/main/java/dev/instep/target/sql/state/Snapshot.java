package dev.instep.target.sql.state;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.target.ConsumerState;
import dev.instep.spi.target.StoredState;
import dev.instep.target.sql.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All of a pipeline's state, from one statement.
 *
 * @param filled the {@link Witnesses} after the last commit
 * @param damage what the last commit found, and no later one has answered for; empty if nothing
 */
public record Snapshot(StoredState state, String filled, String damage) {
    public static Snapshot read(Database database, String pipeline) {
        StateTables.requireKnown(database);
        return database.read(connection -> read(connection, database, pipeline), () -> {
            String manifest =
                    new Records(database, pipeline).read(Records.MANIFEST).get("");
            return new Snapshot(new StoredState(null, 0, Map.of(), manifest), "", "");
        });
    }

    static Snapshot read(Connection connection, Database database, String pipeline) throws SQLException {
        String own = ".consumer_id = " + database.text(pipeline);
        List<List<String>> rows = Sql.rows(
                connection,
                "SELECT s.kind, s.name, s.value, l.writer, " + database.nowMs() + " - l.renewed_ms, l.filled,"
                        + " l.damage, l.checksum, c.checksum, c.position FROM (SELECT 1) one"
                        + " LEFT JOIN " + database.table(StateTables.LEASES) + " l ON l" + own
                        + " LEFT JOIN " + database.table(StateTables.CONSUMERS) + " c ON c" + own
                        + " LEFT JOIN " + database.table(StateTables.STATE) + " s ON s" + own
                        + " AND s.kind IN ('" + Records.FIELD + "', '" + Records.MANIFEST + "')");
        Map<String, String> fields = new HashMap<>();
        String manifest = null;
        for (List<String> row : rows) {
            if (row.get(0).equals(Records.FIELD)) {
                fields.put(row.get(1), row.get(2));
            } else if (row.get(0).equals(Records.MANIFEST)) {
                manifest = row.get(2);
            }
        }
        List<String> row = rows.get(0);
        // A row that anyone but the last commit wrote is no position, so the views are repaired.
        ConsumerState stored = new ConsumerState(row.get(9), row.get(8));
        String definitions = fields.getOrDefault(ConsumerState.DEFINITIONS, "");
        if (stored.checksum().equals(row.get(7))
                && stored.equals(ConsumerState.of(pipeline, stored.position(), definitions))) {
            fields.put(ConsumerState.POSITION, stored.position());
        }
        return new Snapshot(
                new StoredState(
                        row.get(3).isEmpty() ? null : row.get(3),
                        row.get(4).isEmpty() ? 0 : Long.parseLong(row.get(4)),
                        fields,
                        manifest),
                row.get(5),
                row.get(6));
    }
}
