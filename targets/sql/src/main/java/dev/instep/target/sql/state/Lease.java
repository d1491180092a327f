package dev.instep.target.sql.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.ConsumerState;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import dev.instep.target.sql.server.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The right to write, and the commits made under it. Used by one thread at a time.
 *
 * <p>Invariant: a commit first locks the lease's row, and goes on only if the fence there is the one that this writer
 * left. A claim sets a random fence and each commit adds one, so a takeover and a restore both stop the writer.
 *
 * <p>The same statement asks whether each table has a row, which holds off a TRUNCATE until the commit. Only Instep
 * adds rows, so a table that was emptied at any time, even while no run lived, is still empty when it is next asked.
 */
public final class Lease {
    private final Database database;
    private final String pipeline;
    private final Records records;
    private final Bookkeeping bookkeeping;
    private final Set<String> filled;
    private final Map<String, String> probes = new LinkedHashMap<>();
    private final List<Damage> unreported = new ArrayList<>();
    private final StoredState claimed;
    private @Nullable String position;
    private String definitions;
    private long fence;

    /**
     * A view's part of a commit.
     *
     * @param puts whether the table has a row afterwards
     */
    public record TableChange(String table, List<String> statements, boolean puts) {}

    private Lease(Database database, String pipeline, Bookkeeping bookkeeping, long fence, Snapshot snapshot) {
        this.database = database;
        this.pipeline = pipeline;
        this.records = new Records(database, pipeline);
        this.bookkeeping = bookkeeping;
        this.fence = fence;
        this.claimed = snapshot.state();
        this.filled = new TreeSet<>(snapshot.filled());
        this.position = claimed.fields().get(ConsumerState.POSITION);
        this.definitions = claimed.fields().getOrDefault(ConsumerState.DEFINITIONS, "");
        probes.putAll(ownProbes());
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

    /** From now on, notices when one of just these tables is emptied. Each comes with a query that finds a row. */
    public void watch(Map<String, String> tables) {
        probes.clear();
        probes.putAll(ownProbes());
        probes.putAll(tables);
        filled.retainAll(probes.keySet());
    }

    private Map<String, String> ownProbes() {
        return Map.of(
                StateTables.BOOKKEEPING,
                bookkeeping.probe(),
                StateTables.STATE,
                "SELECT 1 " + StateTables.rowsOf(database, StateTables.STATE, pipeline) + " AND kind = '"
                        + Records.FIELD + "' LIMIT 1");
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
    public List<Damage> commit(Commit commit, List<TableChange> changes) {
        database.transaction(fenced(List.copyOf(probes.keySet()), connection -> {
            List<String> statements = new ArrayList<>();
            List<String> thinned = new ArrayList<>();
            List<TableChange> all = new ArrayList<>(changes);
            all.add(bookkeeping.change(connection, commit.writes(), unreported::add));
            for (TableChange change : all) {
                statements.addAll(change.statements());
                if (change.puts()) {
                    filled.add(change.table());
                } else if (!change.statements().isEmpty()) {
                    thinned.add(change.table());
                }
            }
            if (!thinned.isEmpty()) {
                database.execute(connection, statements);
                statements.clear();
                for (String table : thinned) {
                    if (Sql.rows(connection, requireNonNull(probes.get(table))).isEmpty()) {
                        filled.remove(table);
                    }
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
            filled.add(StateTables.STATE);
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
        statements.add(renewal("checksum = '" + checksum + "', filled = " + database.text(String.join("\n", filled))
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
                + probed.stream().map(table -> ", (" + probes.get(table) + ")").collect(joining()) + " "
                + StateTables.rowsOf(database, StateTables.LEASES, pipeline) + " FOR UPDATE";
        return connection -> {
            try {
                List<List<String>> rows = Sql.rows(connection, lock);
                if (rows.isEmpty() || Long.parseLong(rows.get(0).get(0)) != fence) {
                    throw new FencedException(
                            "Another run has the lease, or the target's state was removed or went back.");
                }
                for (int i = 0; i < probed.size(); i++) {
                    saw(probed.get(i), !rows.get(0).get(i + 1).isEmpty());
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

    private void saw(String table, boolean hasRows) {
        if (hasRows) {
            filled.add(table);
        } else if (filled.remove(table)) {
            // Only a new session stores every field again, and only a writer that has seen some go needs one.
            if (table.equals(StateTables.STATE) && position != null && !definitions.isEmpty()) {
                throw new FencedException("The table " + table + " was emptied.");
            }
            unreported.add(damageTo(table, "the table " + table + " was emptied or dropped"));
        }
    }

    private static Damage damageTo(String table, String why) {
        return new Damage(
                space -> StateTables.ALL.contains(table)
                        || (space.ownership() instanceof Outlet outlet
                                && outlet.name().equals(table)),
                why);
    }
}
