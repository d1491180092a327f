package dev.instep.acceptance.harness;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_9;

import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.TestInfo;

/** A database on MySQL or MariaDB. */
public final class MySql extends SqlDatabase {
    /** The columns of {@code item} after its id. */
    public static final String COLUMNS = "shop VARCHAR(40), qty INT NOT NULL, note TEXT";

    private static final List<MySqlServer.Flavour> SUPPORTED = List.of(MYSQL_80, MYSQL_84, MYSQL_9, MARIADB);

    private final MySqlDatabase database;
    private volatile MySqlServer server;

    private MySql(MySqlServer server) {
        this.server = server;
        this.database = server.createDatabase();
        execute("ALTER DATABASE CHARACTER SET utf8mb4", "CREATE TABLE item (id BIGINT PRIMARY KEY, " + COLUMNS + ")");
    }

    /** On this JVM's shared server, whose settings and log must be left alone. */
    public static MySql on(MySqlServer.Flavour flavour) {
        return on(MySqlServer.shared(flavour));
    }

    /** On one of the shared servers. The test's name picks it, so the cases spread over all and each keeps to one. */
    public static MySql any(TestInfo test) {
        return on(SUPPORTED.get(Math.floorMod(test.getDisplayName().hashCode(), SUPPORTED.size())));
    }

    public static MySql on(MySqlServer server) {
        return new MySql(server);
    }

    /** Its name, and Instep's account. */
    public MySqlDatabase details() {
        return database;
    }

    public MySqlServer server() {
        return server;
    }

    /** From now on, writes and queries go to this promoted replica. */
    public void moveTo(MySqlServer promoted) {
        server = promoted;
    }

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public String url(int port) {
        return database.url(port);
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(server.jdbcUrl(database.name()));
    }

    @Override
    protected String overwriteClause() {
        return "ON DUPLICATE KEY UPDATE shop = VALUES(shop), qty = VALUES(qty), note = VALUES(note)";
    }

    @Override
    public void useTextIds(List<String> ids) {
        execute(
                "DROP TABLE item",
                "CREATE TABLE item (id VARCHAR(20) COLLATE utf8mb4_general_ci PRIMARY KEY, " + COLUMNS + ")",
                "INSERT INTO item VALUES ('" + String.join("', 'east', 0, NULL), ('", ids) + "', 'east', 0, NULL)");
    }

    @Override
    public void close() {
        if (server.isRunning()) {
            server.execute("DROP DATABASE IF EXISTS " + database.name(), "DROP USER IF EXISTS " + database.account());
        }
    }
}
