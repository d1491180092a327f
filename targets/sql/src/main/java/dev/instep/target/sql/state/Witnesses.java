package dev.instep.target.sql.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.target.Entry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a table has been emptied. A {@code DELETE} that overlaps a commit leaves that commit's rows, so it is not
 * enough that the table has some row. Its witness is one that Instep put, kept until Instep removes it. Only a table
 * without a witness is asked for any row.
 */
public final class Witnesses {
    /** The tables that have rows, each with its witness's key if it has one. */
    private final Map<String, byte @Nullable []> filled = new TreeMap<>();

    private Map<String, Probe> probes = Map.of();
    private boolean unproven;

    /** How to look into a table. */
    public interface Probe {
        /** A query that gives one row if the table has that of the key, or for null any. */
        String query(byte @Nullable [] key);
    }

    /** Reads what {@link #stored} gave. */
    Witnesses(String stored) {
        stored.lines().forEach(line -> {
            int tab = line.lastIndexOf('\t');
            filled.put(
                    tab < 0 ? line : line.substring(0, tab),
                    tab < 0 ? null : HexFormat.of().parseHex(line.substring(tab + 1)));
        });
    }

    String stored() {
        return filled.entrySet().stream()
                .map(table -> table.getKey()
                        + (table.getValue() == null ? "" : "\t" + HexFormat.of().formatHex(table.getValue())))
                .collect(joining("\n"));
    }

    void watch(Map<String, Probe> tables) {
        probes = new HashMap<>(tables);
    }

    /** Forgets the tables that are not watched, and the witnesses of an earlier key that the table cannot be asked for. */
    void forgetOutdated() {
        filled.keySet().retainAll(probes.keySet());
        probes.forEach((table, probe) -> {
            byte[] witness = filled.get(table);
            if (witness != null && probe.query(witness).equals(probe.query(null))) {
                filled.put(table, null);
            }
        });
    }

    List<String> watched() {
        return List.copyOf(probes.keySet());
    }

    String query(String table) {
        return requireNonNull(probes.get(table)).query(filled.get(table));
    }

    /** Takes the answer to {@link #query}, and says whether the table has lost its rows. */
    boolean isLost(String table, boolean found) {
        if (found) {
            hasRows(table);
            return false;
        }
        return filled.keySet().remove(table);
    }

    void hasRows(String table) {
        filled.putIfAbsent(table, null);
    }

    /**
     * Comes before a change's statements, and says whether the table has lost its rows. Writing the witness would hide
     * that it is being deleted, so it is locked first.
     */
    boolean before(Connection connection, Lease.TableChange change) throws SQLException {
        String table = change.table();
        byte[] witness = filled.get(table);
        boolean lost = false;
        for (Entry entry : change.entries()) {
            if (witness != null && Arrays.equals(entry.key(), witness)) {
                lost = isLost(table, finds(connection, query(table) + " FOR UPDATE"));
                if (entry.value() == null) {
                    filled.put(table, null);
                }
                break;
            }
        }
        unproven = filled.get(table) == null && !change.statements().isEmpty();
        if (unproven) {
            change.entries().stream()
                    .filter(entry -> entry.value() != null)
                    .findFirst()
                    .ifPresent(put -> filled.put(table, put.key()));
        }
        return lost;
    }

    /** Whether only {@link #after} can tell that the change leaves a row, or its new witness, which a trigger may drop. */
    boolean isUnproven() {
        return unproven;
    }

    void after(Connection connection, String table) throws SQLException {
        isLost(table, finds(connection, query(table)));
    }

    private static boolean finds(Connection connection, String query) throws SQLException {
        return !Sql.rows(connection, query).isEmpty();
    }
}
