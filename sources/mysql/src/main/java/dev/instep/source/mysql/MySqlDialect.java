package dev.instep.source.mysql;

import dev.instep.source.jdbc.ColumnCodec;
import dev.instep.source.jdbc.Dialect;
import dev.instep.source.mysql.schema.TableName;
import dev.instep.source.mysql.server.Server;
import dev.instep.source.mysql.value.Encodings;
import dev.instep.source.mysql.value.Value;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import java.sql.SQLException;
import java.sql.Statement;

/** MySQL's SQL, for scans and reads. */
record MySqlDialect(String database, Encodings encodings) implements Dialect {
    @Override
    public String quote(String name) {
        return Server.quote(name);
    }

    @Override
    public String from(Table table) {
        return TableName.parse(table.name(), database).quoted();
    }

    @Override
    public ColumnCodec codec(Column column) {
        return Value.of(column, encodings);
    }

    @Override
    public void stream(Statement statement) throws SQLException {
        statement.setFetchSize(1);
    }
}
