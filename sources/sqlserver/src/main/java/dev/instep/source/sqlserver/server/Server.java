package dev.instep.source.sqlserver.server;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.spi.RefusedException;
import java.util.List;

/**
 * The connections to one database. Thread-safe.
 *
 * @param metadata for the catalog and settings, which can be read where snapshots are not allowed yet
 * @param rows for tables' rows, under snapshot isolation
 */
public record Server(Address address, ConnectionPool metadata, ConnectionPool rows) implements AutoCloseable {
    private static final int SQL_SERVER_2016 = 13;

    /** Azure's editions, from this one on, keep the version number 12 whatever they can do. */
    private static final int FIRST_AZURE_EDITION = 5;

    private static final String VERSION = """
            SELECT CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)),
                CAST(SERVERPROPERTY('EngineEdition') AS int)""";

    public static Server open(Address address) {
        Server server = new Server(
                address, new ConnectionPool(new Login(address, false)), new ConnectionPool(new Login(address, true)));
        List<String> version =
                server.metadata.use(connection -> Sql.rows(connection, VERSION)).get(0);
        if (Integer.parseInt(version.get(0).split("\\.", -1)[0]) < SQL_SERVER_2016
                && Integer.parseInt(version.get(1)) < FIRST_AZURE_EDITION) {
            server.close();
            throw new RefusedException(
                    "SQL Server at " + address + " has version " + version.get(0) + ".",
                    "Use SQL Server 2016 (version 13) or later.");
        }
        return server;
    }

    /** Opens connections like those of {@link #rows}, for a caller that keeps one. */
    public ConnectionPool.Connector connector() {
        return new Login(address, true);
    }

    @Override
    public void close() {
        metadata.close();
        rows.close();
    }
}
