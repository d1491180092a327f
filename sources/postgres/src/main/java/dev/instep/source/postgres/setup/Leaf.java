package dev.instep.source.postgres.setup;

import dev.instep.source.postgres.schema.Catalog;
import dev.instep.source.postgres.server.Server;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table or partition that holds rows, and its replica identity: the columns by which the log names an old row.
 *
 * @param name as SQL spells it
 * @param logged false if it is unlogged or foreign
 * @param identity those columns; none if it has no identity
 * @param unpublished the generated ones among them that this server cannot publish
 */
record Leaf(String name, boolean logged, List<String> identity, List<String> unpublished) {
    /** The first version that can publish stored generated columns, and that demands it of an identity. */
    static final int GENERATED_COLUMNS_VERSION = 18;

    private static final String QUERY = Catalog.TREE + """
            SELECT c.oid::regclass, relkind = 'r' AND relpersistence = 'p', attname, attgenerated
            FROM tree JOIN pg_class c USING (oid)
            LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND (relreplident = 'f'
                OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
                    AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])
                    AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END))
            WHERE relkind <> 'p' ORDER BY c.oid, attnum""";

    static Collection<Leaf> of(Server server, String table) {
        boolean publishesStored = server.facts().version() >= GENERATED_COLUMNS_VERSION;
        Map<String, Leaf> leaves = new LinkedHashMap<>();
        for (List<String> row : server.rows(QUERY, table)) {
            Leaf leaf = leaves.computeIfAbsent(
                    row.get(0),
                    name -> new Leaf(name, Server.isTrue(row.get(1)), new ArrayList<>(), new ArrayList<>()));
            if (!row.get(2).isEmpty()) {
                leaf.identity.add(row.get(2));
            }
            if (row.get(3).equals("v") || (row.get(3).equals("s") && !publishesStored)) {
                leaf.unpublished.add(row.get(2));
            }
        }
        return leaves.values();
    }

    /** Whether the server rejects the application's updates and deletes while the table is published. */
    boolean failsWrites(Server server) {
        return identity.isEmpty() || (!unpublished.isEmpty() && server.facts().version() >= GENERATED_COLUMNS_VERSION);
    }
}
