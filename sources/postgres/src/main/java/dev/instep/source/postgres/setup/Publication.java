package dev.instep.source.postgres.setup;

import static java.util.stream.Collectors.joining;

import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.schema.Layout;
import dev.instep.source.postgres.server.Server;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pipeline's publication: exactly its tables, each whole, with partitions under their own names. Thread-safe. */
public final class Publication {
    private static final String STATE = """
            SELECT pg_has_role(pubowner, 'USAGE'), puballtables, pubinsert AND pubupdate AND pubdelete AND pubtruncate
                   AND NOT pubviaroot AND coalesce(to_jsonb(p) ->> 'pubgencols', 's') = 's'
            FROM pg_publication p WHERE pubname = ?::name""";
    private static final String MEMBERS = """
            SELECT prrelid, prrelid::regclass, prqual IS NULL AND prattrs IS NULL
            FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?::name""";

    private final Server server;
    private final String name;

    private record Member(String oid, String name, boolean whole) {}

    /**
     * What it takes to publish some tables.
     *
     * @param needed the statements without which changes would be missed
     * @param tidying those that only remove what is no longer followed
     * @param allowed whether the account may run them
     */
    private record Plan(boolean creates, List<String> needed, List<String> tidying, boolean allowed) {}

    public Publication(Server server, String name) {
        this.server = server;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The statements that someone else has to run, if there are any. */
    Optional<Problem> check(List<Layout> tables) {
        return problem(plan(tables));
    }

    /** Makes it hold these tables, and tells whether it had to be created. */
    public boolean publish(List<Layout> tables) {
        Plan plan = plan(tables);
        RefusedException.throwIfFatal(problem(plan).stream().toList());
        if (plan.allowed()) {
            run(Stream.concat(plan.needed().stream(), plan.tidying().stream()).toList());
        }
        return plan.creates();
    }

    /** Takes out each table whose key was dropped, since the server now rejects the application's writes to it. */
    public void withdrawUnsafe() {
        if (isOwned()) {
            run(members().stream()
                    .filter(member -> Leaf.of(server, member.oid()).stream().anyMatch(leaf -> leaf.failsWrites(server)))
                    .map(member -> dropTable(member.name()))
                    .toList());
        }
    }

    /** One that an administrator made is theirs to drop; without a slot it holds nothing back. */
    public void drop() {
        if (isOwned()) {
            run(List.of("DROP PUBLICATION IF EXISTS " + name));
        }
    }

    private Optional<Problem> problem(Plan plan) {
        return plan.allowed() || plan.needed().isEmpty()
                ? Optional.empty()
                : Optional.of(Problem.error(
                        "The publication " + name + (plan.creates() ? " is missing" : " does not give all changes")
                                + ", and " + server.facts().account() + " may not set it up.",
                        "As an administrator, run: " + String.join("; ", plan.needed()) + ";"));
    }

    private Plan plan(List<Layout> tables) {
        List<String> state = server.rows(STATE, name).stream().findFirst().orElse(null);
        List<String> needed = new ArrayList<>();
        if (state == null || Server.isTrue(state.get(1))) {
            if (state != null) {
                needed.add("DROP PUBLICATION " + name);
            }
            needed.add("CREATE PUBLICATION " + name + (tables.isEmpty() ? "" : " FOR TABLE " + list(tables)) + " WITH "
                    + options());
            boolean mayCreate =
                    Server.isTrue(server.column("SELECT has_database_privilege(current_database(), 'CREATE')")
                            .get(0));
            return new Plan(true, needed, List.of(), mayCreate && owns(tables) && (state == null || isOwned()));
        }
        if (!Server.isTrue(state.get(2))) {
            needed.add("ALTER PUBLICATION " + name + " SET " + options());
        }
        Set<String> wanted = tables.stream().map(Layout::oid).collect(Collectors.toSet());
        Set<String> whole = new HashSet<>();
        List<String> tidying = new ArrayList<>();
        for (Member member : members()) {
            if (!wanted.contains(member.oid())) {
                tidying.add(dropTable(member.name()));
            } else if (member.whole()) {
                whole.add(member.oid());
            } else {
                needed.add(dropTable(member.name()));
            }
        }
        List<Layout> missing =
                tables.stream().filter(table -> !whole.contains(table.oid())).toList();
        if (!missing.isEmpty()) {
            needed.add("ALTER PUBLICATION " + name + " ADD TABLE " + list(missing));
        }
        return new Plan(false, needed, tidying, Server.isTrue(state.get(0)) && owns(missing));
    }

    private String options() {
        return "(publish = 'insert, update, delete, truncate', publish_via_partition_root = false"
                + (server.facts().version() >= Leaf.GENERATED_COLUMNS_VERSION
                        ? ", publish_generated_columns = stored"
                        : "")
                + ")";
    }

    private String dropTable(String table) {
        return "ALTER PUBLICATION " + name + " DROP TABLE ONLY " + table;
    }

    private static String list(List<Layout> tables) {
        return tables.stream().map(table -> "ONLY " + table.name().quoted()).collect(joining(", "));
    }

    private boolean owns(List<Layout> tables) {
        return server.rows(
                        "SELECT FROM pg_class WHERE oid = ANY (?::oid[]) AND NOT pg_has_role(relowner, 'USAGE')",
                        tables.stream().map(Layout::oid).collect(joining(",", "{", "}")))
                .isEmpty();
    }

    private boolean isOwned() {
        return server.column(STATE, name).stream().anyMatch(Server::isTrue);
    }

    private List<Member> members() {
        return server.rows(MEMBERS, name).stream()
                .map(row -> new Member(row.get(0), row.get(1), Server.isTrue(row.get(2))))
                .toList();
    }

    /** In one transaction. Its lock lets reads and writes pass, and it does not queue for long behind a vacuum. */
    private void run(List<String> statements) {
        if (!statements.isEmpty()) {
            server.pool().use(connection -> {
                Sql.execute(
                        connection,
                        "BEGIN; SET LOCAL lock_timeout = '5s'; " + String.join("; ", statements) + "; COMMIT");
                return true;
            });
        }
    }
}
