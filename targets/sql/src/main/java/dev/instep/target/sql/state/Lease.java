package dev.instep.target.sql.state;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.ConsumerState;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import dev.instep.target.sql.server.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The right to write, and the commits made under it. Used by one thread at a time.
 *
 * <p>Invariant: a commit first locks the lease's row, and goes on only if the fence there is the one that this writer
 * left. A claim sets a random fence and each commit adds one, so a takeover and a restore both stop the writer.
 *
 * <p>The same statement looks for each table's {@link Witnesses witness}, which holds off a TRUNCATE until the commit.
 */
public final class Lease {
    private final Database database;
    private final String pipeline;
    private final Records records;
    private final Bookkeeping bookkeeping;
    private final Witnesses witnesses;
    private final List<Damage> unreported = new ArrayList<>();
    private final StoredState claimed;
    private @Nullable String position;
    private String definitions;
    private long fence;

    /**
     * A table's part of a commit.
     *
     * @param entries what the statements put and remove, by the keys that the table's probe takes
     */
    public record TableChange(String table, List<String> statements, List<Entry> entries) {}

    private Lease(Database database, String pipeline, Bookkeeping bookkeeping, long fence, Snapshot snapshot) {
        this.database = database;
        this.pipeline = pipeline;
        this.records = new Records(database, pipeline);
        this.bookkeeping = bookkeeping;
        this.fence = fence;
        this.claimed = snapshot.state();
        this.witnesses = new Witnesses(snapshot.filled());
        this.position = claimed.fields().get(ConsumerState.POSITION);
        this.definitions = claimed.fields().getOrDefault(ConsumerState.DEFINITIONS, "");
        witnesses.watch(withOwn(Map.of()));
        if (!snapshot.damage().isEmpty()) {
            unreported.add(new Damage(space -> true, snapshot.damage()));
        }
    }

    public static Lease claim(Database database, String pipeline, String writer, Bookkeeping bookkeeping) {
        StateTables.makeAll(database);
        database.unblock(StateTables.rowsOf(database, StateTables.LEASES, pipeline));
        long fence = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);
        String take = "INSERT INTO " + database.table(StateTables.LEASES)
                + " (consumer_id, writer, fence, renewed_ms, checksum, filled, damage) VALUES ("
                + database.text(pipeline) + ", " + database.text(writer) + ", " + fence
                + ", " + database.nowMs() + ", '', '', '')"
                + database.overwriting(List.of("consumer_id"), List.of("writer", "fence", "renewed_ms"));
        Snapshot snapshot = database.transaction(connection -> {
            database.execute(connection, List.of(take));
            return Snapshot.read(connection, database, pipeline);
        });
        bookkeeping.startWriting();
        return new Lease(database, pipeline, bookkeeping, fence, snapshot);
    }

    /** The state at the moment of the claim. */
    public StoredState claimed() {
        return claimed;
    }

    /** From now on, notices when one of just these tables is emptied. */
    public void watch(Map<String, Witnesses.Probe> tables) {
        witnesses.watch(withOwn(tables));
        witnesses.forgetOutdated();
    }

    private Map<String, Witnesses.Probe> withOwn(Map<String, Witnesses.Probe> tables) {
        Map<String, Witnesses.Probe> all = new HashMap<>(tables);
        all.put(StateTables.BOOKKEEPING, bookkeeping::probe);
        // The definitions are written once a session, so they are this table's witness.
        all.put(
                StateTables.STATE,
                unused -> "SELECT 1 " + StateTables.rowsOf(database, StateTables.STATE, pipeline) + " AND kind = '"
                        + Records.FIELD + "'"
                        + (definitions.isEmpty() ? " LIMIT 1" : " AND name = '" + ConsumerState.DEFINITIONS + "'"));
        return all;
    }

    /** Stores that a table is to be repaired, before anything is done to it. */
    public void doubt(String table, String why) {
        unreported.add(damageTo(table, why));
        renew("damage = " + database.text(why));
    }

    void execute(List<String> statements) {
        database.transaction(fenced(List.of(), connection -> statements));
    }

    /** Deletes a table's rows, unless another writer has taken over, and then alters it. */
    public void defineAfresh(String table, List<String> statements, Function<SQLException, RuntimeException> failure) {
        database.usePatiently(database.atomic(fenced(List.of(), connection -> {
            try {
                database.defineAfresh(connection, table, statements);
                return List.of();
            } catch (SQLException e) {
                throw failure.apply(e);
            }
        })));
    }

    /** Commits, and gives the damage that the next commit is to answer for. Until then it is stored here. */
    public List<Damage> commit(Commit commit, List<TableChange> changes, List<Damage> noticed) {
        unreported.addAll(noticed);
        database.transaction(fenced(witnesses.watched(), connection -> {
            List<String> statements = new ArrayList<>();
            for (TableChange change : changes) {
                if (witnesses.before(connection, change)) {
                    lost(change.table());
                }
                statements.addAll(change.statements());
                if (witnesses.isUnproven()) {
                    database.execute(connection, statements);
                    statements.clear();
                    witnesses.after(connection, change.table());
                }
            }
            statements.addAll(stateStatements(commit));
            return statements;
        }));
        fence++;
        List<Damage> found = List.copyOf(unreported);
        unreported.clear();
        return found;
    }

    private List<String> stateStatements(Commit commit) {
        Map<String, String> fields = new HashMap<>(commit.state());
        String moved = fields.remove(ConsumerState.POSITION);
        position = moved == null ? position : moved;
        definitions = fields.getOrDefault(ConsumerState.DEFINITIONS, definitions);
        List<String> statements = new ArrayList<>(records.put(Records.FIELD, fields));
        if (!fields.isEmpty()) {
            witnesses.hasRows(StateTables.STATE);
        }
        if (commit.manifest() != null) {
            statements.addAll(records.put(Records.MANIFEST, Map.of("", commit.manifest())));
        }
        String checksum = "";
        if (position != null) {
            ConsumerState row = ConsumerState.of(pipeline, position, definitions);
            statements.addAll(StateTables.put(database, pipeline, row));
            checksum = row.checksum();
        }
        statements.add(renewal("checksum = '" + checksum + "', filled = " + database.text(witnesses.stored())
                + ", damage = "
                + database.text(unreported.isEmpty() ? "" : unreported.get(0).why())));
        return statements;
    }

    private void renew(String assignments) {
        execute(List.of(renewal(assignments)));
        fence++;
    }

    private String renewal(String assignments) {
        return "UPDATE " + database.table(StateTables.LEASES) + " SET fence = fence + 1, renewed_ms = "
                + database.nowMs() + ", " + assignments + " WHERE consumer_id = " + database.text(pipeline);
    }

    public void release() {
        try {
            renew("writer = ''");
        } catch (FencedException alreadyLost) {
            // Then it is not this writer's to give up.
        }
    }

    /** As {@link Target#erase}. */
    public void erase() {
        execute(List.of(
                StateTables.removal(database, StateTables.CONSUMERS, pipeline),
                StateTables.removal(database, StateTables.STATE, pipeline),
                StateTables.removal(database, StateTables.LEASES, pipeline),
                bookkeeping.removal()));
    }

    private ConnectionPool.Work<Boolean> fenced(List<String> probed, ConnectionPool.Work<List<String>> statements) {
        String lock = "SELECT fence"
                + probed.stream()
                        .map(table -> ", (" + witnesses.query(table) + ")")
                        .collect(joining()) + " "
                + StateTables.rowsOf(database, StateTables.LEASES, pipeline) + " FOR UPDATE";
        return connection -> {
            try {
                List<List<String>> rows = Sql.rows(connection, lock);
                if (rows.isEmpty() || Long.parseLong(rows.get(0).get(0)) != fence) {
                    throw new FencedException(
                            "Another run has the lease, or the target's state was removed or went back.");
                }
                for (int i = 0; i < probed.size(); i++) {
                    if (witnesses.isLost(probed.get(i), !rows.get(0).get(i + 1).isEmpty())) {
                        lost(probed.get(i));
                    }
                }
                database.execute(connection, statements.run(connection));
                return true;
            } catch (SQLException e) {
                if (database.isMissingTable(e) && !database.mayRead(StateTables.LEASES)) {
                    throw new FencedException("The table " + StateTables.LEASES + " was dropped.");
                }
                throw e;
            }
        };
    }

    private void lost(String table) {
        // Only a new session stores every field again, and only a writer that has seen some go needs one.
        if (table.equals(StateTables.STATE) && position != null && !definitions.isEmpty()) {
            throw new FencedException("The table " + table + " was emptied.");
        }
        unreported.add(damageTo(table, "the table " + table + " was dropped, or its rows were deleted"));
    }

    private static Damage damageTo(String table, String why) {
        return new Damage(
                space -> StateTables.ALL.contains(table)
                        || (space.ownership() instanceof Outlet outlet
                                && outlet.name().equals(table)),
                why);
    }
}
