package dev.instep.kit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL as the administrator. Each call has a connection of its own, so it works across restarts and threads. */
public interface Sql {
    /** A new connection, which the caller closes. */
    Connection connect() throws SQLException;

    /** Runs the statements in order, in one session. */
    default void execute(String... statements) {
        KitException.perform("run " + String.join("; ", statements), () -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }

    /** The rows as text. SQL's NULL is a null element. */
    default List<List<String>> query(String sql) {
        return KitException.attempt("run " + sql, () -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                List<List<String>> rows = new ArrayList<>();
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<String> row = new ArrayList<>(width);
                    for (int column = 1; column <= width; column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    /** The first column of the first row, or null if there is no row. */
    default @Nullable String queryValue(String sql) {
        List<List<String>> rows = query(sql);
        return rows.isEmpty() ? null : rows.get(0).get(0);
    }
}
