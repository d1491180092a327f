package dev.instep.target.sql.state;

import dev.instep.spi.RefusedException;
import dev.instep.spi.target.ConsumerState;
import dev.instep.target.sql.server.Bulk;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Postgres;
import java.util.List;
import java.util.Optional;

/** The definitions of Instep's own tables, which all pipelines in a database share. They are a stored format. */
public final class StateTables {
    private static final int FORMAT = 1;

    /** Every later format keeps this table as it is, so that any Instep can read the version. */
    static final String FORMATS = "instep_format";

    static final String CONSUMERS = "instep_consumer_state";
    static final String LEASES = "instep_lease";
    static final String STATE = "instep_state";
    static final String BOOKKEEPING = "instep_bookkeeping";

    public static final List<String> ALL = List.of(FORMATS, CONSUMERS, LEASES, STATE, BOOKKEEPING);

    private StateTables() {}

    /** Comes before any other use of the tables, whose columns may differ in a later format. */
    public static void requireKnown(Database database) {
        version(database).filter(format -> format > FORMAT).ifPresent(format -> {
            throw new RefusedException(
                    "The target's instep_ tables have format " + format + ", and this Instep knows formats up to "
                            + FORMAT + ".",
                    "Upgrade Instep.");
        });
    }

    private static Optional<Integer> version(Database database) {
        return database.rows("SELECT format FROM " + database.table(FORMATS)).stream()
                .map(row -> Integer.parseInt(row.get(0)))
                .max(Integer::compare);
    }

    /** Makes all that are absent, and stores their version. */
    static void makeAll(Database database) {
        requireKnown(database);
        make(database, ALL);
        if (version(database).isEmpty()) {
            List<String> column = List.of("format");
            database.run(Bulk.upserts(database, FORMATS, column, column)
                    .row("" + FORMAT)
                    .statements());
        }
    }

    /** Makes those that are absent. */
    static void make(Database database, List<String> tables) {
        List<String> statements = tables.stream()
                .filter(name -> database.find(name).isEmpty())
                .map(name -> creation(database, name))
                .toList();
        if (!statements.isEmpty()) {
            database.use(connection -> {
                database.define(connection, statements);
                return true;
            });
        }
    }

    private static String creation(Database database, String table) {
        boolean postgres = database instanceof Postgres;
        String text = postgres ? "text" : "longtext";
        String bytes = postgres ? "bytea" : "longblob";
        String consumer = "consumer_id varchar(255) NOT NULL, ";
        String columns = switch (table) {
            case FORMATS -> "format int NOT NULL, PRIMARY KEY (format)";
            case CONSUMERS ->
                consumer + "position " + text + " NOT NULL, last_heartbeat "
                        + (postgres ? "timestamptz(3)" : "datetime(3)")
                        + " NOT NULL, checksum varchar(64) NOT NULL, PRIMARY KEY (consumer_id)";
            case LEASES ->
                consumer + "writer varchar(255) NOT NULL, fence bigint NOT NULL,"
                        + " renewed_ms bigint NOT NULL, checksum varchar(64) NOT NULL, filled " + text
                        + " NOT NULL, damage " + text + " NOT NULL, PRIMARY KEY (consumer_id)";
            case STATE ->
                consumer + "kind varchar(16) NOT NULL, name varchar(255) NOT NULL, value " + text
                        + " NOT NULL, written_ms bigint NOT NULL, PRIMARY KEY (consumer_id, kind, name)";
            default ->
                "place " + (postgres ? bytes : "varbinary(800)") + " NOT NULL, value " + bytes
                        + " NOT NULL, long_parts " + bytes + " NULL, PRIMARY KEY (place)";
        };
        return "CREATE TABLE IF NOT EXISTS " + database.table(table) + " (" + columns + ")"
                + (postgres ? "" : " ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
    }

    /** The statement that stores a consumer's row. */
    static List<String> put(Database database, String pipeline, ConsumerState state) {
        return Bulk.upserts(
                        database,
                        CONSUMERS,
                        List.of("consumer_id", "position", "last_heartbeat", "checksum"),
                        List.of("consumer_id"))
                .row(
                        database.text(pipeline),
                        database.text(state.position()),
                        database instanceof Postgres ? "clock_timestamp()" : "UTC_TIMESTAMP(3)",
                        database.text(state.checksum()))
                .statements();
    }

    /** The clause that finds a pipeline's rows in a table, under the name {@code l}. */
    static String rowsOf(Database database, String table, String pipeline) {
        return "FROM " + database.table(table) + " l WHERE consumer_id = " + database.text(pipeline);
    }

    static String removal(Database database, String table, String pipeline) {
        return "DELETE FROM " + database.table(table) + " WHERE consumer_id = " + database.text(pipeline);
    }
}
