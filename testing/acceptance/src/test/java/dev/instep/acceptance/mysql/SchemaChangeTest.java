package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Watcher;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.Installation;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.kit.Ports;
import dev.instep.kit.Programs;
import dev.instep.kit.ServerPackage;
import dev.instep.kit.Wait;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

class SchemaChangeTest extends MySqlScenarios {
    private static final ServerPackage PERCONA_TOOLKIT = new ServerPackage(
            "percona-toolkit",
            "pt-online-schema-change",
            "pt-online-schema-change 3",
            null,
            List.of("percona-toolkit"));

    @Test
    void f01DroppedAndExchangedPartitionsAreRepaired() {
        open(MYSQL_84);
        database.execute(
                "CREATE TABLE spare LIKE item", "INSERT INTO spare VALUES (25, 'spare', 1, 'swapped in')", """
                ALTER TABLE item PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (20),
                  PARTITION middle VALUES LESS THAN (40), PARTITION high VALUES LESS THAN MAXVALUE)""");
        InstepProcess run = scenario.load();

        awaitEqualAfter("ALTER TABLE item DROP PARTITION low");
        awaitEqualAfter("ALTER TABLE item EXCHANGE PARTITION middle WITH TABLE spare");
        awaitEqualAfter("ALTER TABLE item TRUNCATE PARTITION high");

        assertThat(run.output()).contains(Log.REPAIRING);
        assertThat(scenario.cache().contents()).hasSize(5).containsKey("item:25");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_80", "MARIADB"})
    void f10RowsAreRightAcrossColumnChangesWhileRunningAndWhileStopped(Flavour flavour) {
        open(flavour);
        InstepProcess run = scenario.load();
        var reader = scenario.own(new Watcher<>(scenario.redis(), SchemaChangeTest::shopsOfNewRows));

        changeColumns(100, "id");
        scenario.assertEqualAfterWait();
        run.kill();
        changeColumns(200, "qty");
        scenario.follow();

        assertThat(reader.stop()).allSatisfy(shops -> assertThat(shops).isSubsetOf("east", "null"));
    }

    @Test
    void f10LosingAMappedColumnIsRefusedUntilItIsBack() {
        open(MYSQL_9);
        InstepProcess run = scenario.load();
        Map<String, Object> before = scenario.cache().contents();

        database.execute("ALTER TABLE item RENAME COLUMN shop TO store", "UPDATE item SET qty = qty + 1");

        assertThat(run.awaitLine("has no column 'shop'")).contains("store");
        scenario.instep("wait", "--timeout", "1").exits(1, "timed out");
        scenario.instep("status").exits(0, "failing", "has no column 'shop'");
        assertThat(scenario.cache().contents()).isEqualTo(before);
        assertEqualAfter("ALTER TABLE item RENAME COLUMN store TO shop");
    }

    @Test
    void f11ASwappedInCopyWithOtherRowsIsFollowed() {
        open(MYSQL_9);
        scenario.load();

        assertEqualAfter(
                "CREATE TABLE item_next LIKE item",
                "ALTER TABLE item_next ADD grade INT NOT NULL DEFAULT 4 AFTER id",
                "INSERT INTO item_next (id, shop, qty, note) SELECT id + 10, shop, qty + 1, note FROM item",
                "RENAME TABLE item TO item_prev, item_next TO item",
                "UPDATE item_prev SET qty = -1",
                "DROP TABLE item_prev",
                "INSERT INTO item VALUES (100, 5, 'east', 1, 'after')");
    }

    @Test
    void f11TheRealPtOnlineSchemaChangeIsFollowedTwiceUnderWriters() {
        open(MARIADB);
        scenario.load();

        // The tool's triggers do not bear a change of the primary key.
        try (Writers writers = Writers.start(database, SchemaChangeTest::oneWrite)) {
            for (String change : List.of("ADD grade INT NOT NULL DEFAULT 4", "MODIFY note TEXT AFTER id")) {
                assertThat(runPtOnlineSchemaChange(change)).contains("Successfully altered");
                writers.awaitCommits(20);
            }
        }

        scenario.assertEqualAfterWait();
    }

    /** No package manager has gh-ost, so these are the statements that it sends. */
    @Test
    void f11TheStatementsOfGhOstAreFollowedTwice() throws SQLException {
        open(MYSQL_80);
        scenario.load();

        for (String change : List.of("ADD grade INT NOT NULL DEFAULT 4", "MODIFY note TEXT AFTER id")) {
            database.execute(
                    "create /* gh-ost */ table `_item_ghc` (hint VARCHAR(64) PRIMARY KEY, value VARCHAR(255))",
                    "create /* gh-ost */ table `_item_gho` like `item`",
                    "alter /* gh-ost */ table `_item_gho` " + change,
                    "insert /* gh-ost */ into `_item_ghc` values ('heartbeat', NOW(6))",
                    "insert /* gh-ost `item` */ ignore into `_item_gho` (id, shop, qty, note)"
                            + " (select id, shop, qty, note from `item` force index (`PRIMARY`) lock in share mode)",
                    "UPDATE item SET qty = qty + 1 WHERE id = 1",
                    "update /* gh-ost `_item_gho` */ `_item_gho` set qty = qty + 1 where id = 1");
            cutOverLikeGhOst();
            assertEqualAfter(
                    "drop /* gh-ost */ table if exists `_item_ghc`",
                    "drop /* gh-ost */ table if exists `_item_del`",
                    "UPDATE item SET shop = 'moved', qty = qty + 1 WHERE id < 5");
        }
    }

    private void cutOverLikeGhOst() throws SQLException {
        String rename = "rename /* gh-ost */ table `item` to `_item_del`, `_item_gho` to `item`";
        String waiting = "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'rename%'";
        try (Connection connection = database.connect();
                Statement locker = connection.createStatement()) {
            locker.execute(
                    "create /* gh-ost */ table `_item_del` (id int primary key) comment='ghost-cut-over-sentry'");
            locker.execute("lock /* gh-ost */ tables `item` write, `_item_del` write");
            CompletableFuture<Void> renamed =
                    CompletableFuture.runAsync(() -> database.execute(rename), work -> new Thread(work).start());
            Wait.until("the rename to queue", () -> database.queryValue(waiting) != null);
            locker.execute("drop /* gh-ost */ table if exists `_item_del`");
            locker.execute("unlock tables");
            renamed.join();
        }
    }

    private String runPtOnlineSchemaChange(String change) {
        Installation toolkit = PERCONA_TOOLKIT.locate();
        String table = "h=%s,P=%d,u=root,D=%s,t=item"
                .formatted(Ports.HOST, database.port(), database.details().name());
        ProcessBuilder command = toolkit.command(
                PERCONA_TOOLKIT.program(),
                List.of(
                        "--execute",
                        "--no-version-check",
                        "--recursion-method=none",
                        "--chunk-size=10",
                        "--alter",
                        change,
                        table));
        // Unpacked Perl modules are not on Perl's own path.
        Stream<Path> modules = toolkit.libraries().stream()
                .flatMap(folder ->
                        Stream.ofNullable(folder.resolve("perl5").toFile().listFiles()))
                .flatMap(Stream::of)
                .map(File::toPath);
        command.environment()
                .put(
                        "PERL5LIB",
                        Stream.concat(modules, Stream.of(toolkit.prefix().resolve("share/perl5")))
                                .map(Path::toString)
                                .collect(Collectors.joining(File.pathSeparator)));
        return Programs.run(command);
    }

    private void changeColumns(int firstId, String notesNeighbour) {
        String insert = "INSERT INTO item (id, shop, qty, note) VALUES (%d, 'east', 1, 'a note')";
        database.execute(
                insert.formatted(firstId),
                "ALTER TABLE item MODIFY note VARCHAR(40) AFTER " + notesNeighbour,
                insert.formatted(firstId + 1),
                "ALTER TABLE item ADD colour VARCHAR(40) DEFAULT 'red' AFTER id",
                insert.formatted(firstId + 2),
                "ALTER TABLE item RENAME COLUMN colour TO tint",
                insert.formatted(firstId + 3),
                "ALTER TABLE item DROP tint",
                insert.formatted(firstId + 4));
    }

    /** A row that is read with the columns of another moment has its note or colour here. */
    private static Set<String> shopsOfNewRows(Jedis redis) {
        return IntStream.concat(IntStream.range(100, 105), IntStream.range(200, 205))
                .mapToObj(id -> String.valueOf(redis.hget("fields:" + id, "shop")))
                .collect(Collectors.toSet());
    }

    private static List<Edit> oneWrite(Random random) {
        int id = 1 + random.nextInt(ROWS);
        return List.of(random.nextBoolean() ? new Edit.Put(id, "east", random.nextInt(9), null) : new Edit.Delete(id));
    }
}
