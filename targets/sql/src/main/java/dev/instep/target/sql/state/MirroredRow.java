package dev.instep.target.sql.state;

import dev.instep.spi.Problem;
import dev.instep.spi.target.ConsumerRow;
import dev.instep.spi.target.ConsumerState;
import dev.instep.target.sql.server.Database;
import java.util.List;
import java.util.Optional;

/** The row that {@code consumer_state} keeps. */
public final class MirroredRow implements ConsumerRow {
    private final Database database;
    private final String pipeline;
    private boolean made;

    public MirroredRow(Database database, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
    }

    @Override
    public List<Problem> check() {
        return database.checkRights(List.of(StateTables.CONSUMERS));
    }

    @Override
    public Optional<ConsumerState> read() {
        String sql = "SELECT l.position, checksum " + StateTables.rowsOf(database, StateTables.CONSUMERS, pipeline);
        return isTargets()
                ? Optional.empty()
                : database.rows(sql).stream().findFirst().map(row -> new ConsumerState(row.get(0), row.get(1)));
    }

    @Override
    public void write(ConsumerState state) {
        if (!made) {
            StateTables.make(database, List.of(StateTables.CONSUMERS));
            made = true;
        }
        run(StateTables.put(database, pipeline, state));
    }

    @Override
    public void remove() {
        if (database.find(StateTables.CONSUMERS).isPresent()) {
            run(List.of(StateTables.removal(database, StateTables.CONSUMERS, pipeline)));
        }
    }

    private void run(List<String> statements) {
        if (!isTargets()) {
            database.run(statements);
        }
    }

    private boolean isTargets() {
        String sql = "SELECT 1 " + StateTables.rowsOf(database, StateTables.LEASES, pipeline);
        return database.mayRead(StateTables.LEASES) && !database.rows(sql).isEmpty();
    }

    @Override
    public void close() {
        database.close();
    }
}
