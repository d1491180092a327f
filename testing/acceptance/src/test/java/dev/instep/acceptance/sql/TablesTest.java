package dev.instep.acceptance.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.engine.Controls;
import dev.instep.engine.status.Report;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.RedisServer;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables in the source's own database. */
class TablesTest {
    @ParameterizedTest
    @EnumSource
    void loadsFollowsAndVerifiesUnderWritesAndRepairsWhatIsDamaged(Db.Kind kind) throws Exception {
        try (Db db = Follows.crowdedOn(kind);
                Pipe pipe = Pipe.of(db, db, Follows.VIEWS)) {
            try (AutoCloseable writes = Follows.churn(db)) {
                pipe.start().assertVerified();
            }
            pipe.await();
            Follows.assertEqual(db, db);
            String number = db.isPostgres() ? "integer" : "int";
            assertThat(db.columns("fan_count")).containsExactly("followee_id " + number, "count bigint");
            assertThat(db.columns("follower")).isEqualTo(db.columns("following"));
            assertThat(db.rows("SELECT consumer_id FROM instep_consumer_state")).containsExactly(List.of("instep"));

            // Should the table need a new witness, this row is it: the loss of that one would heal by itself.
            db.run("INSERT INTO following VALUES (99, 1, NULL)");
            pipe.await();
            db.run("INSERT INTO following VALUES (100, 50, 'a'), (101, 50, 'b')");
            pipe.await();
            db.run(
                    "DELETE FROM follower WHERE follower_id = 100",
                    "UPDATE follower SET note = 'B' WHERE follower_id = 101",
                    "INSERT INTO follower VALUES (7, 777, NULL)",
                    "UPDATE fan_count SET count = 9 WHERE followee_id = 50",
                    "INSERT INTO fan_count VALUES (777, 1)");
            Report running = pipe.verify();
            assertThat(running.views())
                    .map(view -> List.of(view.missing(), view.wrong(), view.extra()))
                    .containsExactly(List.of(1L, 1L, 1L), List.of(0L, 1L, 1L));
            pipe.stop();
            assertThat(pipe.verify().views()).isEqualTo(running.views());
            assertThat(pipe.repair().fine()).isTrue();
            Follows.assertEqual(db, db);

            pipe.controls().drop();
            Follows.assertEqual(db, db);
            for (String table : List.of("consumer_state", "lease", "state", "bookkeeping")) {
                assertThat(db.rows("SELECT 1 FROM instep_" + table)).as(table).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatIsEmptiedOrDroppedHeals(Db.Kind kind) throws Exception {
        try (Db db = Follows.crowdedOn(kind);
                Pipe pipe = Pipe.of(db, db, Follows.VIEWS).start()) {
            try (AutoCloseable writes = Follows.churn(db)) {
                db.run("TRUNCATE TABLE follower", "TRUNCATE TABLE instep_bookkeeping");
            }
            Follows.awaitEqual(db, db);
            db.run("DROP TABLE fan_count");
            Follows.awaitEqual(db, db);
            pipe.await().assertVerified();

            pipe.stop();
            db.run("TRUNCATE TABLE fan_count", "INSERT INTO following VALUES (100, 1, NULL)");
            pipe.once();
            Follows.assertEqual(db, db);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTableFollowsTheSourcesColumnsAndTheFilesKey(Db.Kind kind) {
        try (Db db = Follows.on(kind);
                Pipe pipe = Pipe.of(db, db, Follows.VIEWS).start()) {
            db.run("ALTER TABLE follower ADD mine int", "UPDATE follower SET mine = 1");
            db.run(
                    "ALTER TABLE following ADD grade int NOT NULL DEFAULT 4, "
                            + (db.isPostgres()
                                    ? "ALTER note TYPE varchar(40), ALTER followee_id TYPE bigint"
                                    : "MODIFY note varchar(40), MODIFY followee_id bigint"),
                    "INSERT INTO following VALUES (1, 5000000000, '" + "x".repeat(40) + "', 5)");
            pipe.await();
            Follows.assertEqual(db, db);
            assertThat(db.rows("SELECT SUM(grade), SUM(mine) FROM follower")).containsExactly(List.of("2005", "500"));
            pipe.stop();

            String edited = Follows.VIEWS.replace(
                    "key: [followee_id, follower_id]", "key: [follower_id, followee_id], columns: [note]");
            try (Pipe next = Pipe.of(db, db, edited)) {
                next.once();
                next.assertVerified();
            }
            Follows.assertEqual(db, db);
            assertThat(db.columns("follower")).noneMatch(column -> column.startsWith("grade"));
            assertThat(db.value("SELECT SUM(mine) FROM follower")).isEqualTo("500");
        }
    }

    @ParameterizedTest
    @EnumSource
    void oldRowsThatDoNotConvertToANewKeyOrTypeAreLoadedAgain(Db.Kind kind) {
        try (Db db = Db.on(kind)) {
            db.run(
                    "CREATE TABLE item (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE, qty varchar(9))",
                    "INSERT INTO item VALUES (1, 'a', 'many'), (2, 'b', 'few')");
            try (Pipe pipe = Pipe.of(db, db, "copy: {from: item, as: table, columns: [qty]}")) {
                pipe.once();
            }
            db.run(
                    "UPDATE item SET qty = id",
                    "ALTER TABLE item " + (db.isPostgres() ? "ALTER qty TYPE int USING qty::int" : "MODIFY qty int"));
            try (Pipe pipe = Pipe.of(db, db, "copy: {from: item, as: table, key: [code], columns: [qty]}")) {
                pipe.once();
                pipe.assertVerified();
            }
            assertThat(db.columns("copy")).hasSize(2);
            assertThat(db.rows("SELECT code, qty + 1 FROM copy ORDER BY 1"))
                    .containsExactly(List.of("a", "2"), List.of("b", "3"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableWithRowsNeedsAdoptAndIsThenMadeToFitAndAudited(Db.Kind kind) {
        try (Db db = Follows.on(kind)) {
            db.run(
                    "CREATE TABLE follower (id serial PRIMARY KEY, followee_id bigint NOT NULL,"
                            + " follower_id bigint NOT NULL, note varchar(2) NOT NULL, UNIQUE (follower_id, followee_id))",
                    "INSERT INTO follower (followee_id, follower_id, note) VALUES (1, 1, 'no'), (5000000000, 1, 'x')");
            try (Pipe refused = Pipe.of(db, db, Follows.VIEWS)) {
                assertThatThrownBy(refused::once)
                        .isInstanceOf(RefusedException.class)
                        .hasMessageContaining("adopt: true");
            }
            String views = Follows.VIEWS.replace("as: table,", "as: table, adopt: true,");
            try (Pipe pipe = Pipe.of(Pipe.yaml(db.url(), db.url(), views).replace("audit: 0", "audit: 100000"))) {
                assertThat(pipe.check())
                        .anyMatch(problem -> !problem.fatal() && problem.cause().contains("'note'"));
                pipe.start();
                Follows.assertEqual(db, db);
                assertThat(db.value("SELECT id FROM follower WHERE follower_id = 1 AND followee_id = 1"))
                        .isEqualTo("1");

                db.run("UPDATE fan_count SET count = 0", "DELETE FROM follower WHERE follower_id = 3");
                Follows.awaitEqual(db, db);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatWouldFeedBackOrMergeRowsIsRefused(Db.Kind kind) {
        try (Db db = Follows.on(kind)) {
            String otherSpelling = db.url().replace("127.0.0.1", "localhost");
            String ownSource = "following: {from: following, as: table, adopt: true}";
            assertRefused(
                    Pipe.yaml(db.url(), otherSpelling, ownSource), "'following', which the pipeline 'instep' follows");
            assertRefused(Pipe.yaml(db.url(), db.url(), "instep_lease: {from: following, as: table}"), "its state");

            db.run("CREATE TABLE follower (followee_id int, follower_id bigint PRIMARY KEY)");
            assertRefused(Pipe.yaml(db.url(), db.url(), Follows.VIEWS), "ADD UNIQUE");
            assertRefused(Pipe.yaml(db.url(), db.url(), Follows.VIEWS), "replace or block another");

            db.run("CREATE TABLE copy (follower_id bigint, followee_id int, PRIMARY KEY (follower_id, followee_id),"
                    + " note varchar(20), initial char(1) GENERATED ALWAYS AS (left(note, 1)) STORED,"
                    + " CONSTRAINT computed UNIQUE (initial), shard int DEFAULT 0, CONSTRAINT fixed UNIQUE (shard),"
                    + " mine int UNIQUE, token char(36) UNIQUE DEFAULT "
                    + (db.isPostgres() ? "gen_random_uuid())" : "(uuid()))"));
            try (Pipe pipe = Pipe.of(db, db, "copy: {from: following, as: table}")) {
                // PostgreSQL turns such a write down. The others would change the row that is there.
                assertThat(pipe.check())
                        .filteredOn(Problem::fatal)
                        .map(problem -> problem.cause().replaceAll(".* unique key (\\w+) could .*", "$1"))
                        .containsExactlyInAnyOrderElementsOf(
                                db.isPostgres() ? List.of("computed") : List.of("computed", "fixed"));
            }
            String second =
                    Pipe.yaml(otherSpelling, RedisServer.shared().url(), "f: {from: follower, key: 'f:{follower_id}'}");
            try (Pipe pipe = Pipe.of(Pipe.yaml(db.url(), db.url(), Follows.VIEWS) + "---\nname: cache\n" + second)) {
                assertThat(Controls.checkTogether(pipe.specs()))
                        .singleElement()
                        .asString()
                        .contains("'follower', which the pipeline 'cache' follows");
            }
        }
    }

    @Test
    void aMissingPrivilegeComesWithTheStatementThatGivesIt() {
        try (MySqlDatabase db = MySqlServer.shared(MySqlServer.Flavour.MYSQL_84).createDatabase()) {
            db.execute("CREATE TABLE item (id int PRIMARY KEY)");
            try (Pipe pipe = Pipe.of(Pipe.yaml(db.url(), db.url(), "copy: {from: item, as: table}"))) {
                List<Problem> errors =
                        pipe.check().stream().filter(Problem::fatal).toList();
                assertThat(errors).hasSize(1);
                assertThat(db.query("SHOW TABLES")).hasSize(1);

                db.execute(errors.get(0).cure().replace("Run: ", ""));
                pipe.once();
                assertThat(db.query("SELECT * FROM copy")).isEmpty();
            }
        }
    }

    private static void assertRefused(String yaml, String words) {
        try (Pipe pipe = Pipe.of(yaml)) {
            assertThat(pipe.check())
                    .anyMatch(problem -> problem.fatal() && problem.toString().contains(words));
        }
    }
}
