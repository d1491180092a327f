package dev.instep.app.demo;

import dev.instep.kit.KitException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;

/** The one connection that the crowd writes to an SQL database on. It ends with the server. Thread-safe. */
final class CrowdLink {
    private final Connection connection;

    CrowdLink(String jdbcUrl) {
        connection = KitException.attempt("connect to the database", () -> DriverManager.getConnection(jdbcUrl));
    }

    synchronized void write(String sql, Object... values) {
        KitException.perform("write to the database", () -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < values.length; i++) {
                    statement.setObject(i + 1, values[i]);
                }
                statement.executeUpdate();
            }
        });
    }
}
