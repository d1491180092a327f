package dev.instep.source.mysql.schema;

import dev.instep.source.mysql.server.Server;

/** A table and its database. */
public record TableName(String schema, String table) {
    /** Reads {@code table} or {@code schema.table}, given the URL's database. */
    public static TableName parse(String name, String database) {
        int dot = name.startsWith(database + ".") ? database.length() : name.indexOf('.');
        return dot < 0 ? new TableName(database, name) : new TableName(name.substring(0, dot), name.substring(dot + 1));
    }

    /** The shortest spelling that {@link #parse} reads back. */
    public String spelled(String database) {
        return schema.equals(database) && !table.contains(".") ? table : toString();
    }

    public String quoted() {
        return Server.quote(schema) + "." + Server.quote(table);
    }

    public boolean is(TableName other, boolean ignoreCase) {
        return ignoreCase
                ? schema.equalsIgnoreCase(other.schema) && table.equalsIgnoreCase(other.table)
                : equals(other);
    }

    @Override
    public String toString() {
        return schema + "." + table;
    }
}
