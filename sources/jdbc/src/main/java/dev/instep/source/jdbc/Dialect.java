package dev.instep.source.jdbc;

import dev.instep.spi.row.Column;
import dev.instep.spi.row.Table;
import java.sql.SQLException;
import java.sql.Statement;

/** How one database spells a query and its values. */
public interface Dialect {
    /** A column's name, quoted so that any text stays a name. */
    String quote(String name);

    /** The table's quoted and qualified name. */
    String from(Table table);

    ColumnCodec codec(Column column);

    /** What follows {@code ORDER BY} to give no more than this many rows. */
    default String limit(int rows) {
        return "LIMIT " + rows;
    }

    /** Makes the driver hand rows over as they arrive, so that memory holds few that were not asked for. */
    void stream(Statement statement) throws SQLException;
}
