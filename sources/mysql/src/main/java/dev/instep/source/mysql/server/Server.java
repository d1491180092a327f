package dev.instep.source.mysql.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One server and the connections to it. Thread-safe.
 *
 * <p>Invariant: every connection reaches the server that the first one did. Behind a proxy or a moving name, rows read
 * from one server would otherwise be set against another's log.
 */
public final class Server implements ConnectionPool.Connector, AutoCloseable {
    private static final Set<Integer> DENIED = Set.of(1142, 1143, 1227);
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    private final Address address;
    private final Login login;
    private final ConnectionPool pool;
    private volatile @Nullable Facts facts;

    /**
     * What stays the same while a server runs.
     *
     * @param version as 80402 for 8.4.2
     * @param identity MySQL's server_uuid, or MariaDB's server_id
     * @param account the logged-in account, as GRANT spells it
     */
    public record Facts(boolean mariaDb, int version, String identity, boolean ignoresCase, String account) {}

    private Server(Address address) {
        this.address = address;
        login = new Login(address);
        pool = new ConnectionPool(this);
    }

    public static Server open(Address address) {
        Server server = new Server(address);
        server.pool.use(connection -> true);
        return server;
    }

    public Address address() {
        return address;
    }

    public Facts facts() {
        return requireNonNull(facts);
    }

    public ConnectionPool pool() {
        return pool;
    }

    @Override
    public Connection connect() throws SQLException {
        return connect(socket -> {});
    }

    /** A connection outside the pool. The watcher is shown its TCP socket, and then its TLS socket if it has one. */
    public Connection connect(Consumer<Socket> watcher) throws SQLException {
        Connection connection = login.connect(watcher);
        try {
            Facts found = readFacts(connection);
            Facts known = facts;
            if (known == null) {
                facts = found;
            } else if (!known.identity().equals(found.identity())) {
                throw new UnavailableException(address + " now leads to another server (" + found.identity() + ", not "
                        + known.identity() + ").");
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            ConnectionPool.discard(connection);
            throw e;
        }
    }

    @Override
    public RuntimeException failure(SQLException error) {
        return login.failure(error);
    }

    /** The global variables of these names that the server has. */
    public Map<String, String> variables(String... names) {
        return pool.use(connection -> variables(connection, names));
    }

    public static Map<String, String> variables(Connection connection, String... names) throws SQLException {
        String list = Stream.of(names).collect(joining("', '", "('", "')"));
        return Sql.rows(connection, "SHOW GLOBAL VARIABLES WHERE Variable_name IN " + list).stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
    }

    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static boolean isDenied(SQLException error) {
        return DENIED.contains(error.getErrorCode());
    }

    @Override
    public void close() {
        pool.close();
    }

    private Facts readFacts(Connection connection) throws SQLException {
        List<String> row = Sql.rows(connection, "SELECT VERSION(), @@lower_case_table_names, CURRENT_USER()")
                .get(0);
        boolean mariaDb = row.get(0).contains("MariaDB");
        int version = supportedVersion(row.get(0));
        int at = row.get(2).lastIndexOf('@');
        return new Facts(
                mariaDb,
                version,
                Sql.value(connection, mariaDb ? "SELECT @@global.server_id" : "SELECT @@server_uuid"),
                !row.get(1).equals("0"),
                Stream.of(row.get(2).substring(0, at), row.get(2).substring(at + 1))
                        .map(part -> "'" + part.replace("'", "''") + "'")
                        .collect(joining("@")));
    }

    static int supportedVersion(String text) {
        boolean mariaDb = text.contains("MariaDB");
        Matcher parts = VERSION.matcher(text);
        int version = !parts.lookingAt()
                ? 0
                : Integer.parseInt(parts.group(1)) * 10_000
                        + Integer.parseInt(parts.group(2)) * 100
                        + Integer.parseInt(parts.group(3));
        if (version < (mariaDb ? 100_500 : 80_000)) {
            throw new RefusedException(
                    "The server is " + (mariaDb ? "MariaDB " : "MySQL ") + text + ", which Instep cannot follow.",
                    "Upgrade it to " + (mariaDb ? "MariaDB 10.5" : "MySQL 8.0") + " or later.");
        }
        return version;
    }
}
