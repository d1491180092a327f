package dev.instep.acceptance.harness;

import dev.instep.kit.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the databases behind JDBC share. The methods of {@link Sql} run as the administrator. */
public abstract class SqlDatabase implements Database, Sql {
    private static final String INSERT = "INSERT INTO item (id, shop, qty, note) VALUES ";
    private static final int ROWS_TO_A_STATEMENT = 1000;

    /** What follows an INSERT into {@code item} so that it overwrites a row with the same id. */
    protected abstract String overwriteClause();

    @Override
    public List<Map<String, Object>> rows(String table) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            ResultSetMetaData columns = result.getMetaData();
            List<Map<String, Object>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    row.put(columns.getColumnLabel(column), result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void truncate() {
        execute("TRUNCATE TABLE item");
    }

    @Override
    public void addGrade() {
        execute("ALTER TABLE item ADD grade INT NOT NULL DEFAULT 4");
    }

    @Override
    public void touch(String id) {
        execute("UPDATE item SET qty = qty + 1 WHERE id = '" + id + "'");
    }

    @Override
    public Session open() {
        try {
            Connection connection = connect();
            connection.setAutoCommit(false);
            return new SqlSession(connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class SqlSession implements Session {
        private final Connection connection;

        SqlSession(Connection connection) {
            this.connection = connection;
        }

        @Override
        public boolean commit(List<? extends Edit> edits) {
            try {
                try {
                    applyAll(edits);
                    connection.commit();
                    return true;
                } catch (SQLException e) {
                    // The standard's classes for a broken constraint and for a transaction that was rolled back.
                    if (!String.valueOf(e.getSQLState()).matches("(23|40).*")) {
                        throw e;
                    }
                    connection.rollback();
                    return false;
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        private void applyAll(List<? extends Edit> edits) throws SQLException {
            Map<Long, Edit.Put> puts = new LinkedHashMap<>();
            for (Edit edit : edits) {
                if (!(edit instanceof Edit.Put) || puts.size() == ROWS_TO_A_STATEMENT) {
                    flush(puts);
                }
                if (edit instanceof Edit.Put put) {
                    puts.put(put.id(), put);
                } else if (edit instanceof Edit.Add add) {
                    run("UPDATE item SET qty = qty + ? WHERE id = ?", add.amount(), add.id());
                } else if (edit instanceof Edit.Rekey rekey) {
                    run("UPDATE item SET id = ?, shop = ? WHERE id = ?", rekey.newId(), rekey.newShop(), rekey.id());
                } else {
                    run("DELETE FROM item WHERE id = ?", ((Edit.Delete) edit).id());
                }
            }
            flush(puts);
        }

        private void flush(Map<Long, Edit.Put> puts) throws SQLException {
            if (puts.isEmpty()) {
                return;
            }
            Object[] values = puts.values().stream()
                    .flatMap(put -> Stream.<Object>of(put.id(), put.shop(), put.qty(), put.note()))
                    .toArray();
            run(INSERT + "(?,?,?,?),".repeat(puts.size() - 1) + "(?,?,?,?) " + overwriteClause(), values);
            puts.clear();
        }

        private void run(String sql, Object... values) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < values.length; i++) {
                    statement.setObject(i + 1, values[i]);
                }
                statement.executeUpdate();
            }
        }

        @Override
        public void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
