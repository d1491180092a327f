package dev.instep.source.postgres;

import dev.instep.source.jdbc.ColumnCodec;
import dev.instep.source.jdbc.Dialect;
import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.schema.Catalog;
import dev.instep.source.postgres.server.Quote;
import dev.instep.source.postgres.value.Value;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** PostgreSQL's SQL, for scans and reads. */
record PostgresDialect(Catalog catalog) implements Dialect {
    private static final int FIRST_ROWS = 4;

    @Override
    public String quote(String name) {
        return Quote.name(name);
    }

    @Override
    public String from(Table table) {
        return catalog.name(table.name()).quoted();
    }

    @Override
    public ColumnCodec codec(Column column) {
        return Value.of(column);
    }

    @Override
    public boolean comparesRows() {
        return true;
    }

    /** The driver reads a result in parts only inside a transaction. */
    @Override
    public void stream(Statement statement) throws SQLException {
        Connection connection = statement.getConnection();
        connection.setAutoCommit(false);
        statement.setFetchSize(FIRST_ROWS);
        String schemas = catalog.operatorSchemas();
        if (!schemas.isEmpty()) {
            // Without its own operators a citext key would be sorted one way and compared another.
            Sql.value(connection, "SELECT set_config('search_path', ?, true)", "pg_catalog, " + schemas);
        }
    }

    @Override
    public void readAhead(ResultSet result, int rows) throws SQLException {
        result.setFetchSize(rows);
    }

    @Override
    public void finish(Connection connection) throws SQLException {
        connection.setAutoCommit(true);
    }
}
