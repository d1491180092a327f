package dev.instep.kit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;

/**
 * A database, and an account that has only SELECT on it, REPLICATION SLAVE and REPLICATION CLIENT. The methods of
 * {@link Sql} run in the database as root.
 */
public record MySqlDatabase(MySqlServer server, String name, String user, String password)
        implements Sql, AutoCloseable {

    static MySqlDatabase create(MySqlServer server, String name) {
        String user = "instep_" + UUID.randomUUID().toString().substring(0, 8);
        MySqlDatabase database = new MySqlDatabase(
                server, name, user, "pw-" + UUID.randomUUID().toString().substring(0, 13));
        server.execute(
                "CREATE DATABASE " + database.quotedName(),
                "CREATE USER " + database.account() + " IDENTIFIED BY '" + database.password + "'",
                "GRANT SELECT ON " + database.quotedName() + ".* TO " + database.account(),
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + database.account());
        return database;
    }

    /** The account as GRANT and REVOKE name it. */
    public String account() {
        return "'" + user + "'@'%'";
    }

    /** The {@code mysql://} URL of the account. */
    public String url() {
        return url(server.port());
    }

    /** The same through another loopback port, such as a proxy's or a replica's. */
    public String url(int port) {
        return "mysql://" + user + ":" + password + "@" + Ports.HOST + ":" + port + "/" + name;
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(server.jdbcUrl(name));
    }

    /** Drops the database and the account. */
    @Override
    public void close() {
        server.execute("DROP DATABASE IF EXISTS " + quotedName(), "DROP USER IF EXISTS " + account());
    }

    private String quotedName() {
        return "`" + name.replace("`", "``") + "`";
    }
}
