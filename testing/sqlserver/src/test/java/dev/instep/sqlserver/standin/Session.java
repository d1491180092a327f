package dev.instep.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.source.jdbc.Sql;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** One connection to the stand-in, with SQL Server's rules for transactions. */
final class Session {
    private static final int MAX_PARAMETERS = 2100;

    /** A timeout runs out this many times sooner than on a real link. */
    private static final int TIME_LAPSE = 100;

    private final StandIn database;
    private final Connection h2;
    private int timeoutMs;
    private boolean snapshots;
    private boolean inTransaction;

    Session(StandIn database, int timeoutMs) {
        this.database = database;
        this.timeoutMs = timeoutMs;
        synchronized (database) {
            h2 = StandInDriver.connectToH2(database.name());
        }
    }

    Connection connection() {
        return proxy(Connection.class, (self, method, arguments) -> switch (method.getName()) {
            case "createStatement" -> statement(null);
            case "prepareStatement" -> statement((String) arguments[0]);
            case "isClosed" -> h2.isClosed();
            case "isValid" -> !h2.isClosed() && !database.isSilent();
            case "setNetworkTimeout" -> {
                timeoutMs = (int) arguments[1];
                yield null;
            }
            case "close", "abort" -> close();
            // setAutoCommit among them: under IMPLICIT_TRANSACTIONS a poll would not be one snapshot.
            default -> throw new UnsupportedOperationException(method.toString());
        });
    }

    private Object close() throws SQLException {
        synchronized (database) {
            h2.close();
        }
        return null;
    }

    private PreparedStatement statement(String prepared) {
        Map<Integer, Object> parameters = new HashMap<>();
        return proxy(PreparedStatement.class, (self, method, arguments) -> switch (method.getName()) {
            case "setString", "setLong" -> parameters.put((int) arguments[0], arguments[1]);
            case "setEscapeProcessing", "close" -> null;
            case "executeQuery" -> run(prepared == null ? (String) arguments[0] : prepared, parameters);
            case "execute" -> run((String) arguments[0], parameters) != null;
            default -> throw new UnsupportedOperationException(method.toString());
        });
    }

    private ResultSet run(String sql, Map<Integer, Object> parameters) throws SQLException {
        if (database.isSilent()) {
            assertThat(timeoutMs)
                    .as("a timeout, without which the driver waits for ever")
                    .isPositive();
            StandIn.pause(timeoutMs / TIME_LAPSE);
            throw new SQLException("Read timed out", "08S01", 0);
        }
        ResultSet result = null;
        synchronized (database) {
            switch (sql) {
                case "SET TRANSACTION ISOLATION LEVEL SNAPSHOT" -> {
                    refuseIf(inTransaction, 3951, "The transaction did not start in snapshot isolation.");
                    snapshots = true;
                }
                case "BEGIN TRANSACTION" -> {
                    assertThat(inTransaction).as("an open transaction").isFalse();
                    inTransaction = true;
                }
                case "COMMIT TRANSACTION" -> {
                    refuseIf(!inTransaction, 3902, "COMMIT TRANSACTION has no corresponding BEGIN TRANSACTION.");
                    inTransaction = false;
                    h2.setAutoCommit(true);
                }
                default -> result = query(sql, parameters);
            }
        }
        database.executed(sql);
        return result;
    }

    private ResultSet query(String sql, Map<Integer, Object> parameters) throws SQLException {
        assertThat(sql).as("a statement of an account that only reads").startsWith("SELECT ");
        refuseIf(parameters.size() > MAX_PARAMETERS, 8003, "The incoming request has too many parameters.");
        if (sql.contains(" [dbo].[")) {
            assertThat(snapshots)
                    .as("snapshot isolation, without which a read takes locks")
                    .isTrue();
            refuseIf(
                    !Sql.value(h2, "SELECT snapshot_isolation_state FROM sys.databases")
                            .equals("1"),
                    3952,
                    "Snapshot isolation is not allowed in this database.");
            // BEGIN does not fix the snapshot; the first access to rows does.
            if (inTransaction && h2.getAutoCommit()) {
                Sql.execute(h2, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT");
                h2.setAutoCommit(false);
            }
        }
        PreparedStatement statement = h2.prepareStatement(Translation.of(sql, h2));
        for (Map.Entry<Integer, Object> parameter : parameters.entrySet()) {
            statement.setObject(parameter.getKey(), parameter.getValue());
        }
        return statement.executeQuery();
    }

    private static void refuseIf(boolean fault, int code, String message) throws SQLException {
        if (fault) {
            throw new SQLException(message, "S0001", code);
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Session.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
