package dev.instep.target.sql.server;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.mysql.server.Address;
import dev.instep.source.mysql.server.Server;
import dev.instep.spi.Endpoint;
import dev.instep.spi.Problem;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.ByteSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
public final class MySql extends Database {
    /** Strict, so that nothing is cut short. The timeouts free the locks of a writer that hangs in a transaction. */
    private static final String SESSION =
            "SET character_set_results = utf8mb4, sql_safe_updates = 0, sql_quote_show_create = 1,"
                    + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',"
                    + " wait_timeout = 8, net_read_timeout = 8, innodb_lock_wait_timeout = 20";

    private static final String OF_TABLE = " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?";
    private static final String COLUMNS = "SELECT COLUMN_NAME, CONCAT(CONVERT(COLUMN_TYPE USING utf8mb4),"
            + " COALESCE(CONCAT(' character set ', CHARACTER_SET_NAME, ' collate ', COLLATION_NAME), '')),"
            + " COALESCE(COLLATION_NAME IN ('utf8mb4_0900_bin', 'utf8mb4_nopad_bin'), 1), IS_NULLABLE = 'YES',"
            + " COALESCE(LENGTH(GENERATION_EXPRESSION) > 0"
            + " OR LOWER(CONVERT(COLUMN_DEFAULT USING utf8mb4)) NOT REGEXP '^null$|uuid[_a-z0-9]*[(]|^nextval[(]', 0),"
            + " COLUMN_COMMENT FROM information_schema.COLUMNS" + OF_TABLE + " ORDER BY ORDINAL_POSITION";
    private static final String KEYS =
            "SELECT INDEX_NAME, INDEX_NAME = 'PRIMARY', IF(SUB_PART IS NULL, COLUMN_NAME, '')"
                    + " FROM information_schema.STATISTICS" + OF_TABLE + " AND NON_UNIQUE = 0 ORDER BY SEQ_IN_INDEX";
    private static final String DEPENDENTS =
            "SELECT CONCAT('the foreign key ', CONSTRAINT_NAME, ' of ', CONSTRAINT_SCHEMA,"
                    + " '.', TABLE_NAME), DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION') FROM information_schema.REFERENTIAL_CONSTRAINTS"
                    + " WHERE UNIQUE_CONSTRAINT_SCHEMA = DATABASE() AND REFERENCED_TABLE_NAME = ?";
    private static final String TRIGGERS =
            "SELECT CONCAT('the trigger ', TRIGGER_NAME), 0 FROM information_schema.TRIGGERS"
                    + " WHERE EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = ? AND EVENT_MANIPULATION = 'DELETE'";

    /** In a column's definition after its name: the type, whether it takes nulls, and the lack of a default. */
    private static final Pattern TYPE = Pattern.compile("\\w+(\\((?:'[^']*+'|[^')])*+\\))?"
            + "( unsigned| zerofill| /\\* [^*]*\\*/| CHARACTER SET \\w+| COLLATE \\w+| NOT NULL| NULL| DEFAULT NULL)*");

    private static final int NO_SUCH_TABLE = 1146;
    /** Those without the SQL state of bad data: cut short, required, wrong for its column, failing a check or a trigger. */
    private static final Set<Integer> BAD_DATA = Set.of(1265, 1364, 1366, 1644, 3819);
    /** An ON UPDATE that the new type cannot have, and columns or keys that a foreign key needs as they are. */
    private static final Set<Integer> BAD_DEFINITION = Set.of(1025, 1294, 1553, 1828, 1829, 1832, 1833, 3780);

    private static final int MAX_NAME_CHARS = 64;
    private static final int FIRST_WITH_EXACT_COLLATION = 80_017;

    private final Server server;
    private volatile int maxPacket;
    private volatile @Nullable Set<String> collations;

    private MySql(Server server) {
        super(server.address().endpoint(), server.address().queryTimeoutMs());
        this.server = server;
    }

    public static MySql open(Endpoint endpoint) {
        Server server = Server.open(Address.of(endpoint));
        // Its own connection is not set up for writing.
        server.close();
        return new MySql(server);
    }

    public boolean isMariaDb() {
        return server.facts().mariaDb();
    }

    /** As 80402 for 8.4.2. */
    public int version() {
        return server.facts().version();
    }

    /** What follows a text type so that it compares by its bytes, trailing spaces included. */
    public String exactText() {
        return " character set utf8mb4 collate " + (isMariaDb() ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    public boolean hasCollation(String name) {
        Set<String> known = collations;
        if (known == null) {
            known = Set.copyOf(use(connection -> Sql.column(connection, "SHOW COLLATION")));
            collations = known;
        }
        return known.contains(name);
    }

    @Override
    public Connection connect() throws SQLException {
        return setUp(server.connect(), SESSION);
    }

    /** A deadlock ends the transaction, and the rest of a batch still runs. It must not then commit by itself. */
    @Override
    void begin(Connection connection) throws SQLException {
        execute(connection, List.of("SET autocommit = 0", "START TRANSACTION"));
    }

    @Override
    void commit(Connection connection) throws SQLException {
        execute(connection, List.of("COMMIT", "SET autocommit = 1"));
    }

    @Override
    public void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement batch = connection.createStatement()) {
            batch.setEscapeProcessing(false);
            for (String sql : statements) {
                batch.addBatch(sql);
            }
            batch.executeBatch();
        }
    }

    @Override
    public void define(Connection connection, List<String> statements) throws SQLException {
        for (String sql : statements) {
            execute(connection, List.of(sql));
        }
    }

    /**
     * The catalog hides triggers and other databases' foreign keys from an account without rights to them. So cascades
     * are turned off, and the delete is undone if the session ran any other write meanwhile.
     */
    @Override
    public void defineAfresh(Connection connection, String table, List<String> statements) throws SQLException {
        long before = writesRun(connection);
        define(
                connection,
                List.of("SET foreign_key_checks = 0", "DELETE FROM " + table(table), "SET foreign_key_checks = 1"));
        if (writesRun(connection) > before + 1) {
            throw new SQLException("its rows do not convert, and deleting them would set off a trigger", "42000");
        }
        define(connection, statements);
    }

    private static long writesRun(Connection connection) throws SQLException {
        return Sql.rows(connection, "SHOW SESSION STATUS LIKE 'Com%'").stream()
                .filter(row -> row.get(0).matches("Com_(insert|replace|update|delete).*"))
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }

    /** What a column's definition has beyond its type, such as a default or a comment. {@code MODIFY} must repeat it. */
    public String attributes(String table, String column) {
        String start = "  " + quote(column) + " ";
        String definition = use(connection -> Sql.rows(connection, "SHOW CREATE TABLE " + table(table)))
                .get(0)
                .get(1)
                .lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new UnavailableException("The table " + table + " was altered meanwhile."))
                .substring(start.length());
        // MariaDB spells the type JSON as text with this check.
        return TYPE.matcher(definition)
                .replaceFirst("")
                .replace(" CHECK (json_valid(" + quote(column) + "))", "")
                .replaceFirst(",$", "");
    }

    @Override
    public String quote(String name) {
        return Server.quote(name);
    }

    @Override
    public String table(String name) {
        return quote(name);
    }

    @Override
    public String spelled(String name) {
        return server.address().database() + "." + name;
    }

    @Override
    public boolean sameColumn(String one, String other) {
        return one.equalsIgnoreCase(other);
    }

    @Override
    public boolean isShortEnough(String name) {
        return name.length() <= MAX_NAME_CHARS;
    }

    @Override
    public void writeText(ByteSink sql, byte[] utf8, int start, int end) {
        sql.write('\'');
        int plainFrom = start;
        for (int at = start; at < end; at++) {
            byte next = utf8[at];
            if (next == '\'' || next == '\\' || next == 0) {
                sql.write(utf8, plainFrom, at - plainFrom);
                sql.write(next == 0 ? '\\' : next);
                sql.write(next == 0 ? '0' : next);
                plainFrom = at + 1;
            }
        }
        sql.write(utf8, plainFrom, end - plainFrom);
        sql.write('\'');
    }

    @Override
    public void writeBinary(ByteSink sql, byte[] bytes, int start, int end) {
        sql.write('X');
        sql.write('\'');
        writeHex(sql, bytes, start, end);
        sql.write('\'');
    }

    @Override
    public String overwriting(List<String> key, List<String> others) {
        return " ON DUPLICATE KEY UPDATE "
                + (others.isEmpty()
                        ? quote(key.get(0)) + " = " + quote(key.get(0))
                        : others.stream()
                                .map(name -> quote(name) + " = VALUES(" + quote(name) + ")")
                                .collect(joining(", ")));
    }

    @Override
    public String nowMs() {
        return "CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)";
    }

    @Override
    public int maxStatementBytes() {
        if (maxPacket == 0) {
            maxPacket = Integer.parseInt(use(connection -> Sql.value(connection, "SELECT @@max_allowed_packet")));
        }
        return maxPacket;
    }

    @Override
    public Optional<Existing> find(String table) {
        return use(connection -> {
            List<List<String>> found =
                    Sql.rows(connection, "SELECT TABLE_TYPE, ENGINE FROM information_schema.TABLES" + OF_TABLE, table);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            String kind = found.get(0).get(0);
            String engine = found.get(0).get(1);
            String obstacle = !kind.equals("BASE TABLE")
                    ? "is a " + kind.toLowerCase(Locale.ROOT) + ", not a plain table"
                    : engine.equalsIgnoreCase("InnoDB") ? null : "has the engine " + engine + ", not InnoDB";
            List<List<String>> dependents = new ArrayList<>(Sql.rows(connection, DEPENDENTS, table));
            dependents.addAll(Sql.rows(connection, TRIGGERS, table));
            return Optional.of(new Existing(
                    Existing.columns(Sql.rows(connection, COLUMNS, table)),
                    Existing.keys(Sql.rows(connection, KEYS, table)),
                    Existing.dependents(dependents),
                    obstacle));
        });
    }

    @Override
    public boolean mayRead(String table) {
        return use(connection -> {
            try {
                Sql.rows(connection, "SELECT 1 FROM " + table(table) + " LIMIT 0");
                return true;
            } catch (SQLException e) {
                if (isDenied(e) || isMissingTable(e)) {
                    return false;
                }
                throw e;
            }
        });
    }

    /** Preparing a statement checks its privileges, those from roles too, and runs nothing. */
    @Override
    public List<Problem> checkRights(List<String> tables) {
        List<Problem> problems = new ArrayList<>();
        if (!isMariaDb() && version() < FIRST_WITH_EXACT_COLLATION) {
            problems.add(Problem.error(
                    endpoint() + " has no collation that compares text by its bytes.",
                    "Upgrade it to MySQL 8.0.17 or later."));
        }
        if (!use(connection -> Sql.value(connection, "SELECT @@read_only")).matches("0|OFF")) {
            problems.add(Problem.error(endpoint() + " has read_only on.", "Point the URL at the primary."));
        }
        for (String name : tables) {
            List<String> trials = new ArrayList<>(List.of(
                    "SELECT 1 FROM " + table(name),
                    "DELETE FROM " + table(name),
                    "INSERT INTO " + table(name) + " (c) VALUES (1) ON DUPLICATE KEY UPDATE c = 1"));
            if (find(name).isEmpty()) {
                trials.add("CREATE TABLE " + table(name) + " (c int PRIMARY KEY)");
            }
            if (trials.stream().anyMatch(this::isForbidden)) {
                problems.add(Problem.error(
                        "The account " + server.facts().account() + " may not make and write the table " + name + " in "
                                + endpoint() + ".",
                        "Run: " + grant()));
                break;
            }
        }
        return problems;
    }

    private boolean isForbidden(String sql) {
        return use(connection -> {
            try {
                Sql.execute(connection, "PREPARE instep_trial FROM " + text(sql));
                return false;
            } catch (SQLException e) {
                if (connection.isClosed()) {
                    throw e;
                }
                return isDenied(e);
            }
        });
    }

    @Override
    public boolean isMissingTable(SQLException error) {
        return error.getErrorCode() == NO_SUCH_TABLE;
    }

    @Override
    public boolean isBadData(SQLException error) {
        return super.isBadData(error) || BAD_DATA.contains(error.getErrorCode());
    }

    @Override
    public boolean isBadDefinition(SQLException error) {
        return super.isBadDefinition(error) || BAD_DEFINITION.contains(error.getErrorCode());
    }

    @Override
    boolean isDenied(SQLException error) {
        return Server.isDenied(error);
    }

    @Override
    String grant() {
        return "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER ON "
                + quote(server.address().database()) + ".* TO " + server.facts().account() + ";";
    }

    @Override
    RuntimeException usualFailure(SQLException error) {
        return server.failure(error);
    }
}
