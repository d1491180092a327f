package dev.instep.kit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;

/**
 * A database, the role that owns it, and an account for Instep that has REPLICATION and is a member of that role. The
 * methods of {@link Sql} run in the database as its owner.
 */
public record PostgresDatabase(PostgresServer server, String name, String password) implements Sql, AutoCloseable {
    static PostgresDatabase create(PostgresServer server, String name) {
        PostgresDatabase database = new PostgresDatabase(server, name, "pw-" + UUID.randomUUID());
        server.execute(
                "CREATE ROLE " + database.owner(),
                "CREATE ROLE %s LOGIN REPLICATION PASSWORD '%s' IN ROLE %s"
                        .formatted(database.user(), database.password, database.owner()),
                "CREATE DATABASE " + name + " OWNER " + database.owner());
        return database;
    }

    public String owner() {
        return name + "_owner";
    }

    public String user() {
        return name + "_instep";
    }

    /** The {@code postgres://} URL of the account. */
    public String url() {
        return url(server.port());
    }

    /** The same through another loopback port, such as a proxy's or a standby's. */
    public String url(int port) {
        return "postgres://" + user() + ":" + password + "@" + Ports.HOST + ":" + port + "/" + name;
    }

    /** The same database on a promoted standby. */
    public PostgresDatabase on(PostgresServer other) {
        return new PostgresDatabase(other, name, password);
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(server.jdbcUrl(name) + "&options=-c%20role=" + owner());
    }

    /** Runs SQL in the database as the server's administrator. */
    public Sql administrator() {
        return () -> DriverManager.getConnection(server.jdbcUrl(name));
    }

    /** Drops the database's replication slots, ending whatever reads them. */
    public void dropSlots() {
        String slots = " FROM pg_replication_slots WHERE database = '" + name + "'";
        Wait.until("the slots of " + name + " to go", () -> {
            server.execute(
                    "SELECT pg_terminate_backend(active_pid, 5000)" + slots,
                    "DO $$ BEGIN PERFORM pg_drop_replication_slot(slot_name)" + slots
                            + "; EXCEPTION WHEN object_in_use OR undefined_object THEN NULL; END $$");
            return server.query("SELECT 1" + slots).isEmpty();
        });
    }

    /** Drops the database, its slots and its roles. */
    @Override
    public void close() {
        dropSlots();
        server.execute(
                "DROP DATABASE IF EXISTS " + name + " (FORCE)", "DROP ROLE IF EXISTS " + user() + ", " + owner());
    }
}
