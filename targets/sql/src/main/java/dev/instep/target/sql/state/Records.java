package dev.instep.target.sql.state;

import dev.instep.spi.target.Mailbox;
import dev.instep.spi.target.Target;
import dev.instep.target.sql.server.Bulk;
import dev.instep.target.sql.server.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pipeline's rows in {@code instep_state}, each of a kind and with a name: fields, the manifest, written columns, and mail. */
public final class Records implements Mailbox {
    static final String FIELD = "field";
    static final String MANIFEST = "manifest";

    private static final String REQUEST = "request";
    private static final String ANSWER = "answer";
    private static final long ANSWER_KEPT_MS = 600_000;
    private static final List<String> KEY = List.of("consumer_id", "kind", "name");
    private static final List<String> COLUMNS = List.of("consumer_id", "kind", "name", "value", "written_ms");

    private final Database database;
    private final String pipeline;

    public Records(Database database, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
    }

    List<String> put(String kind, Map<String, String> values) {
        Bulk rows = Bulk.upserts(database, StateTables.STATE, COLUMNS, KEY);
        values.forEach((name, value) -> rows.row(
                database.text(pipeline),
                "'" + kind + "'",
                database.text(name),
                database.text(value),
                database.nowMs()));
        return rows.statements();
    }

    Map<String, String> read(String kind) {
        return pairs("SELECT name, value " + StateTables.rowsOf(database, StateTables.STATE, pipeline) + " AND kind = '"
                + kind + "'");
    }

    /** As {@link Target#otherManifests}. */
    public Map<String, String> otherManifests() {
        return pairs("SELECT consumer_id, value FROM " + database.table(StateTables.STATE) + " WHERE kind = '"
                + MANIFEST + "' AND consumer_id <> " + database.text(pipeline));
    }

    private Map<String, String> pairs(String sql) {
        return database.rows(sql).stream().collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
    }

    @Override
    public void post(String id, String request) {
        StateTables.makeAll(database);
        database.run(put(REQUEST, Map.of(id, request)));
    }

    @Override
    public Map<String, String> pending() {
        return read(REQUEST);
    }

    @Override
    public void answer(String id, String answer) {
        List<String> statements = new ArrayList<>(List.of(
                removal(ANSWER) + " AND written_ms < " + database.nowMs() + " - " + ANSWER_KEPT_MS,
                removal(REQUEST, id)));
        statements.addAll(put(ANSWER, Map.of(id, answer)));
        database.run(statements);
    }

    @Override
    public Optional<String> answerTo(String id) {
        return Optional.ofNullable(read(ANSWER).get(id));
    }

    @Override
    public void withdraw(String id) {
        if (database.mayRead(StateTables.STATE)) {
            database.run(
                    Stream.of(ANSWER, REQUEST).map(kind -> removal(kind, id)).toList());
        }
    }

    String removal(String kind, String name) {
        return removal(kind) + " AND name = " + database.text(name);
    }

    private String removal(String kind) {
        return StateTables.removal(database, StateTables.STATE, pipeline) + " AND kind = '" + kind + "'";
    }
}
