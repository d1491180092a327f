package dev.instep.source.postgres.schema;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows domains and arrays down to the types that have a text form of their own. */
final class Types {
    private static final String TYPE = """
            SELECT typtype, typbasetype, CASE WHEN typoutput = 'array_out'::regproc THEN typelem END,
                   (SELECT e.typdelim FROM pg_type e WHERE e.oid = t.typelem),
                   CASE WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname END
            FROM pg_type t WHERE oid = ?::oid""";

    private final Connection connection;
    private final Map<String, Type> known = new HashMap<>();

    /**
     * One type.
     *
     * @param form as {@link Value#column} takes it
     * @param searchable whether a query can find a row by its cell. An array's cell lacks its bounds, and a domain over
     *     an enum has no operators.
     */
    record Type(String form, boolean searchable) {}

    Types(Connection connection) {
        this.connection = connection;
    }

    Type of(String oid) throws SQLException {
        Type type = known.get(oid);
        if (type == null) {
            type = read(Sql.rows(connection, TYPE, oid).get(0));
            known.put(oid, type);
        }
        return type;
    }

    private Type read(List<String> row) throws SQLException {
        String kind = row.get(0);
        if (kind.equals("d")) {
            Type base = of(row.get(1));
            return new Type(base.form(), base.searchable() && !base.form().equals("enum"));
        }
        if (!row.get(2).isEmpty()) {
            return new Type(Value.arrayForm(of(row.get(2)).form(), row.get(3)), false);
        }
        return new Type(kind.equals("e") ? "enum" : row.get(4).isEmpty() ? "text" : row.get(4), !kind.equals("c"));
    }
}
