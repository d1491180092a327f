package dev.instep.target.sql.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.server.Address;
import dev.instep.source.postgres.server.Quote;
import dev.instep.source.postgres.server.Server;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.row.ByteSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL. */
public final class Postgres extends Database {
    /**
     * Every statement goes by a key, whatever the statistics of a young table say. Triggers find their tables on the
     * usual path. The timeout frees the locks of a writer that hangs in a transaction.
     */
    private static final String SESSION = "RESET synchronous_commit; RESET search_path; SET enable_seqscan = off;"
            + " SET idle_in_transaction_session_timeout = '8s'";

    private static final String FIND = "SELECT c.oid, relkind, relpersistence FROM pg_class c"
            + " JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ? AND relname = ?";
    private static final String COLUMNS = """
            SELECT attname, format_type(atttypid, atttypmod), coalesce(collisdeterministic, true), NOT attnotnull,
                attgenerated <> '', col_description(attrelid, attnum)
            FROM pg_attribute LEFT JOIN pg_collation c ON c.oid = attcollation
            WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    private static final String KEYS = """
            SELECT relname, indisprimary, CASE WHEN indpred IS NULL AND indimmediate THEN attname END
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid
                CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY part(number, place)
                LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            WHERE indrelid = ?::oid AND indisunique AND place <= indnkeyatts ORDER BY place""";
    private static final String DEPENDENTS = """
            WITH whole AS (SELECT ?::oid id), part AS (SELECT id FROM whole UNION SELECT relid FROM whole, pg_partition_tree(id))
            SELECT format('the foreign key %I of %s', conname, conrelid::regclass), confdeltype NOT IN ('a', 'r')
                FROM pg_constraint JOIN part ON id = confrelid WHERE contype = 'f' AND conparentid = 0
            UNION SELECT format('the trigger %I', tgname), false
                FROM pg_trigger JOIN part ON id = tgrelid WHERE NOT tgisinternal AND tgtype & 8 <> 0
            UNION SELECT format('the rule %I', rulename), false FROM pg_rewrite JOIN part ON id = ev_class WHERE ev_type = '4'""";
    private static final String MAY_WRITE = """
            SELECT CASE WHEN NOT has_schema_privilege(n.oid, 'USAGE') THEN false
                WHEN c.oid IS NULL THEN has_schema_privilege(n.oid, 'CREATE')
                ELSE (SELECT bool_and(has_table_privilege(c.oid, needed))
                    FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) needed) END
            FROM pg_namespace n LEFT JOIN pg_class c ON relnamespace = n.oid AND relname = ? WHERE nspname = ?""";

    /** "instep" in ASCII. */
    private static final long DEFINITION_LOCK = 0x696E_7374_6570L;

    private static final int MAX_NAME_BYTES = 63;
    private static final int CHARS_IN_A_ROUND_TRIP = 1 << 20;

    private final Server server;
    private final String schema;

    private Postgres(Server server) {
        super(server.address().endpoint(), server.address().queryTimeoutMs());
        this.server = server;
        this.schema = server.address().schema();
    }

    public static Postgres open(Endpoint endpoint) {
        Server server = Server.open(Address.of(endpoint));
        // Its own connection is not set up for writing.
        server.close();
        return new Postgres(server);
    }

    /** Whether an extension gives this database a type of that name. */
    public boolean hasBaseType(String type) {
        String sql = "SELECT 1 FROM pg_type WHERE oid = to_regtype(?) AND typtype = 'b' AND typcategory <> 'A'";
        return !use(connection -> Sql.value(connection, sql, type)).isEmpty();
    }

    @Override
    public Connection connect() throws SQLException {
        return setUp(server.connect(), SESSION);
    }

    /** Not as a JDBC batch, whose errors repeat the whole statement. */
    @Override
    public void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            int from = 0;
            long chars = 0;
            for (int to = 1; to <= statements.size(); to++) {
                chars += statements.get(to - 1).length();
                if (to == statements.size() || chars >= CHARS_IN_A_ROUND_TRIP) {
                    statement.execute(String.join(";", statements.subList(from, to)));
                    from = to;
                    chars = 0;
                }
            }
        }
    }

    /** Two sessions that create one table at once fail even with IF NOT EXISTS. Waiting for a lock holds readers up. */
    @Override
    public void define(Connection connection, List<String> statements) throws SQLException {
        Sql.execute(connection, "BEGIN; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '8s'");
        Sql.execute(connection, "SELECT pg_advisory_xact_lock(" + DEFINITION_LOCK + ")");
        try {
            execute(connection, statements);
        } catch (SQLException e) {
            if (!connection.isClosed()) {
                Sql.execute(connection, "ROLLBACK");
            }
            throw e;
        }
        Sql.execute(connection, "COMMIT");
    }

    @Override
    public void defineAfresh(Connection connection, String table, List<String> statements) throws SQLException {
        define(
                connection,
                Stream.concat(Stream.of("DELETE FROM " + table(table)), statements.stream())
                        .toList());
    }

    /** The session's timeout does not run while a statement has arrived in part. */
    @Override
    public void unblock(String rows) {
        use(connection -> Sql.value(
                connection,
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = current_user"
                        + " AND wait_event = 'ClientRead' AND xact_start < clock_timestamp() - interval '3s'"
                        + " AND backend_xid IN (SELECT l.xmax " + rows + ")"));
    }

    @Override
    public String quote(String name) {
        return Quote.name(name);
    }

    @Override
    public String table(String name) {
        return quote(schema) + "." + quote(name);
    }

    @Override
    public String spelled(String name) {
        return table(name);
    }

    @Override
    public boolean sameColumn(String one, String other) {
        return one.equals(other);
    }

    @Override
    public boolean isShortEnough(String name) {
        return name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    @Override
    public void writeText(ByteSink sql, byte[] utf8, int start, int end) {
        sql.write('\'');
        int plainFrom = start;
        for (int at = start; at < end; at++) {
            if (utf8[at] == '\'') {
                sql.write(utf8, plainFrom, at + 1 - plainFrom);
                plainFrom = at;
            }
        }
        sql.write(utf8, plainFrom, end - plainFrom);
        sql.write('\'');
    }

    @Override
    public void writeBinary(ByteSink sql, byte[] bytes, int start, int end) {
        sql.write('\'');
        sql.write('\\');
        sql.write('x');
        writeHex(sql, bytes, start, end);
        sql.write('\'');
    }

    @Override
    public String overwriting(List<String> key, List<String> others) {
        return " ON CONFLICT (" + list(key) + ") DO "
                + (others.isEmpty()
                        ? "NOTHING"
                        : others.stream()
                                .map(name -> quote(name) + " = excluded." + quote(name))
                                .collect(joining(", ", "UPDATE SET ", "")));
    }

    @Override
    public String nowMs() {
        return "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";
    }

    @Override
    public int maxStatementBytes() {
        return 1 << 29;
    }

    @Override
    public Optional<Existing> find(String table) {
        return transaction(connection -> {
            // So that an extension's type is spelled with its schema, as a source spells it.
            Sql.execute(connection, "SET LOCAL search_path = pg_catalog");
            List<List<String>> found = Sql.rows(connection, FIND, schema, table);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            List<String> row = found.get(0);
            String obstacle = !row.get(1).matches("[rp]")
                    ? "is a view or another relation, not a plain table"
                    : row.get(2).equals("p") ? null : "is unlogged, so a crash would empty it";
            return Optional.of(new Existing(
                    Existing.columns(Sql.rows(connection, COLUMNS, row.get(0))),
                    Existing.keys(Sql.rows(connection, KEYS, row.get(0))),
                    Existing.dependents(Sql.rows(connection, DEPENDENTS, row.get(0))),
                    obstacle));
        });
    }

    @Override
    public boolean mayRead(String table) {
        String sql = "SELECT has_table_privilege(to_regclass(?)::oid, 'SELECT')";
        return Server.isTrue(use(connection -> Sql.value(connection, sql, table(table))));
    }

    @Override
    public List<Problem> checkRights(List<String> tables) {
        for (String name : tables) {
            String allowed = use(connection -> Sql.value(connection, MAY_WRITE, name, schema));
            if (allowed.isEmpty()) {
                return List.of(Problem.error(
                        endpoint() + " has no schema '" + schema + "'.",
                        "Correct currentSchema in the URL, or run: CREATE SCHEMA " + quote(schema) + " AUTHORIZATION "
                                + server.facts().account() + ";"));
            }
            if (!Server.isTrue(allowed)) {
                return List.of(Problem.error(
                        "The role " + server.facts().account() + " may not make and write the table " + name + " in "
                                + endpoint() + ".",
                        "Run: " + grant()));
            }
        }
        return List.of();
    }

    @Override
    public boolean isMissingTable(SQLException error) {
        return "42P01".equals(error.getSQLState());
    }

    /** Also two types with no cast between them, and a trigger's exception. */
    @Override
    public boolean isBadData(SQLException error) {
        return super.isBadData(error) || String.valueOf(error.getSQLState()).matches("42804|42846|P0001");
    }

    @Override
    boolean isDenied(SQLException error) {
        return "42501".equals(error.getSQLState());
    }

    @Override
    String grant() {
        String account = server.facts().account();
        return "GRANT USAGE, CREATE ON SCHEMA " + quote(schema) + " TO " + account
                + "; and for a table that exists, ALTER TABLE ... OWNER TO " + account + ";";
    }

    @Override
    RuntimeException usualFailure(SQLException error) {
        return server.failure(error);
    }
}
