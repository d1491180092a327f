package dev.instep.source.postgres.schema;

import static java.util.stream.Collectors.joining;

import dev.instep.source.postgres.server.Quote;
import dev.instep.source.postgres.server.Server;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Digests all that the catalog holds on how a table's rows read and whether they are logged: the log has no word of
 * DDL. Catalog rows count by the transaction that wrote them, so a change shows even after it has been undone.
 */
public final class Marks {
    @SuppressWarnings("InlineFormatString") // Too long to read inside the constructor.
    private static final String QUERY = """
            SELECT mark.relations, left(encode(sha256(convert_to(concat_ws('|', s, t, mark.state), 'UTF8')), 'base64'), 11)
            FROM (SELECT i, s, t, (SELECT oid FROM pg_class WHERE relname = t::name
                                   AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = s::name)) AS root
                  FROM (VALUES %s) AS asked(i, s, t) OFFSET 0) AS followed,
            LATERAL (
              WITH RECURSIVE tree(oid, link) AS (
                  SELECT root, ''
                  UNION ALL
                  SELECT child.* FROM tree, LATERAL (
                      SELECT inhrelid, xmin::text FROM pg_inherits WHERE inhparent = tree.oid OFFSET 0) AS child),
              types(oid) AS (
                  SELECT atttypid FROM pg_attribute WHERE attrelid = root AND attnum > 0 AND atttypid >= 16384
                  UNION
                  SELECT unnest((
                      SELECT ARRAY[typbasetype, typelem]
                          || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0)
                          || ARRAY(SELECT rngsubtype FROM pg_range WHERE y.oid IN (rngtypid, rngmultitypid))
                      FROM pg_type y WHERE y.oid = types.oid)) FROM types WHERE oid >= 16384)
              SELECT (SELECT string_agg(oid::text, ',') FROM tree) AS relations, concat_ws('|',
                  ARRAY(SELECT (SELECT ROW(oid, link, relfilenode, relreplident, relrowsecurity, relforcerowsecurity,
                                    ARRAY(SELECT DISTINCT ROW(indkey, indisprimary, indisreplident)::text FROM pg_index
                                          WHERE indrelid = c.oid AND indisunique AND indisvalid ORDER BY 1))::text
                                FROM pg_class c WHERE c.oid = tree.oid) FROM tree ORDER BY oid),
                  ARRAY(SELECT xmin FROM pg_attribute WHERE attrelid = root AND attnum > 0 ORDER BY attnum),
                  ARRAY(SELECT ROW(ARRAY(SELECT xmin FROM pg_enum WHERE enumtypid = types.oid ORDER BY oid),
                                   ARRAY(SELECT xmin FROM pg_attribute WHERE attnum > 0 AND attrelid =
                                         (SELECT typrelid FROM pg_type WHERE oid = types.oid) ORDER BY attnum))::text
                        FROM types WHERE oid >= 16384 ORDER BY oid),
                  (SELECT ROW(oid, xmin, (SELECT r.oid FROM pg_publication_rel r WHERE prpubid = p.oid AND prrelid = root))::text
                   FROM pg_publication p WHERE pubname = %s)) AS state) AS mark
            ORDER BY i""";

    private final Server server;
    private final String query;

    /**
     * One table's state.
     *
     * @param relations its identifier and those of its partitions; none if no table has the name
     */
    public record Mark(List<Integer> relations, String digest) {}

    public Marks(Server server, String publication, List<TableName> tables) {
        this.server = server;
        String values = IntStream.range(0, tables.size())
                .mapToObj(i -> "(" + i + ", " + Quote.text(tables.get(i).schema()) + ", "
                        + Quote.text(tables.get(i).table()) + ")")
                .collect(joining(", "));
        query = tables.isEmpty() ? "" : String.format(Locale.ROOT, QUERY, values, Quote.text(publication));
    }

    /** A mark for each table, in order. */
    public List<Mark> read() {
        return query.isEmpty()
                ? List.of()
                : server.rows(query).stream()
                        .map(row -> new Mark(
                                Stream.of(row.get(0).split(",", -1))
                                        .filter(oid -> !oid.isEmpty())
                                        .map(Integer::parseUnsignedInt)
                                        .toList(),
                                row.get(1)))
                        .toList();
    }

    public static List<String> digests(List<Mark> marks) {
        return marks.stream().map(Mark::digest).toList();
    }

    public static List<Integer> relations(List<Mark> marks) {
        return marks.stream().flatMap(mark -> mark.relations().stream()).toList();
    }
}
