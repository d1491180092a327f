package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Oracle;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.kit.Sql;
import dev.instep.kit.Wait;
import java.util.Collections;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** F17: a foreign key changes rows that most servers do not log. No view is made from the parents. */
class CascadeTest extends MySqlScenarios {
    private static final String SHOPS = "CREATE TABLE shop (name VARCHAR(40) PRIMARY KEY, region INT)";
    private static final String FILL_SHOPS =
            "INSERT INTO shop SELECT DISTINCT shop, LENGTH(shop) % 2 FROM item WHERE shop IS NOT NULL";
    private static final String ITEM_TO_SHOP = "ALTER TABLE item ADD FOREIGN KEY (shop) REFERENCES shop (name) ";

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_80", "MYSQL_9", "MARIADB"})
    void f17CascadesCostOnlyTheAffectedRowsTwoLevelsDeep(Flavour flavour) {
        open(flavour);
        database.execute(
                "UPDATE item SET shop = 'summer' WHERE shop = 'été'",
                "CREATE TABLE region (id INT PRIMARY KEY)",
                "INSERT INTO region VALUES (0), (1)",
                SHOPS,
                FILL_SHOPS,
                "ALTER TABLE shop ADD FOREIGN KEY (region) REFERENCES region (id) ON DELETE CASCADE",
                ITEM_TO_SHOP + "ON DELETE CASCADE ON UPDATE CASCADE",
                """
                CREATE TABLE tag (id INT PRIMARY KEY, item BIGINT,
                  FOREIGN KEY (item) REFERENCES item (id) ON DELETE CASCADE ON UPDATE CASCADE)""",
                "INSERT INTO tag SELECT id, id FROM item");
        scenario.addViews("tag: {from: tag, key: \"tag:{id}\"}").expectAlso(Oracle.jsonKeys("tag"));
        InstepProcess run = scenario.load();

        awaitEqualAfter("DELETE FROM shop WHERE name = 'east'");
        awaitEqualAfter("UPDATE shop SET name = 'renamed' WHERE name = 'west'");
        awaitEqualAfter("UPDATE item SET id = id + 100 WHERE id < 10");
        assertEqualAfter("DELETE FROM region WHERE id = 1");

        assertThat(scenario.cache().contents())
                .containsKey("shop:renamed:count")
                .doesNotContainKeys("shop:east:count", "shop:west:count", "shop:north:count");
        Log.assertNoRepair(run);
    }

    @Test
    void f17TablesOfOneNameInTwoSchemasKeepTheirOwnCascades() {
        open(MYSQL_84);
        MySqlDatabase other = scenario.own(database.server().createDatabase());
        database.server()
                .execute("GRANT SELECT ON " + other.name() + ".* TO "
                        + database.details().account());
        for (Sql schema : List.<Sql>of(database, other)) {
            schema.execute(
                    "CREATE TABLE cart (id INT PRIMARY KEY)",
                    "CREATE TABLE line (id INT PRIMARY KEY, cart INT, FOREIGN KEY (cart) REFERENCES cart (id) ON DELETE CASCADE)",
                    "INSERT INTO cart VALUES (1), (2)");
        }
        database.execute("INSERT INTO line VALUES (1, 1), (2, 2)");
        other.execute("INSERT INTO line VALUES (3, 1), (4, 2)");
        scenario.views("a: {from: line, key: \"a:{id}\"}\nb: {from: " + other.name() + ".line, key: \"b:{id}\"}")
                .start();
        scenario.instep("wait").exits(0);

        database.execute("DELETE FROM cart WHERE id = 1");
        other.execute("DELETE FROM cart WHERE id = 2");

        scenario.instep("wait").exits(0);
        assertThat(scenario.cache().contents()).containsOnlyKeys("a:2", "b:3");
    }

    @Test
    void f17SetNullIsFollowedUnderWritersAndAcrossARestart() {
        open(MYSQL_84);
        database.execute(SHOPS, FILL_SHOPS, ITEM_TO_SHOP + "ON DELETE SET NULL ON UPDATE SET NULL");
        InstepProcess run = scenario.load();

        try (Writers writers = Writers.random(database, ROWS)) {
            for (String shop : List.of("east", "west", "north")) {
                writers.awaitCommits(20);
                retryingDeadlocks("DELETE FROM shop WHERE name = '" + shop + "'");
                database.execute("INSERT INTO shop VALUES ('" + shop + "', 0)");
            }
        }
        scenario.awaitEqual();
        assertThat(run.terminate()).isZero();
        database.execute("UPDATE shop SET name = CONCAT(name, '2') WHERE name LIKE '%th'");

        Log.assertNoRepair(scenario.follow());
        Log.assertNoRepair(run);
    }

    @Test
    void f17ACascadeIsNotMissedWhileItsAlteredParentIsPassedOver() {
        open(MYSQL_84);
        database.execute(SHOPS, FILL_SHOPS, ITEM_TO_SHOP + "ON DELETE SET NULL");
        InstepProcess run = scenario.load();

        run.pause();
        database.execute("ALTER TABLE shop ADD opened DATE");
        // So long a backlog that the repair reads the items before the log reaches the last of these.
        database.execute(
                Collections.nCopies(1000, "UPDATE item SET qty = qty + 1").toArray(String[]::new));
        database.execute("DELETE FROM shop WHERE name = 'east'");

        run.resume();

        scenario.assertEqualAfterWait();
    }

    /** Only the server knows which spellings its collation takes for the parent's, so this one may cost a repair. */
    @Test
    void f17ACascadeFromTextOutsideAsciiReachesEverySpelling() {
        open(MYSQL_80);
        database.execute(SHOPS, FILL_SHOPS, ITEM_TO_SHOP + "ON DELETE CASCADE");
        database.execute(
                "INSERT INTO item VALUES (101, 'ETE', 1, NULL), (102, 'été', 1, NULL), (103, 'ÉAST', 1, NULL)");
        InstepProcess run = scenario.load();

        awaitEqualAfter("DELETE FROM shop WHERE name = 'east'");
        Log.assertNoRepair(run);
        awaitEqualAfter("DELETE FROM shop WHERE name = 'été'");

        assertThat(scenario.cache().contents()).doesNotContainKeys("item:101", "item:102", "item:103");
    }

    private void retryingDeadlocks(String statement) {
        Awaitility.await()
                .atMost(Wait.LIMIT)
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(() -> database.execute(statement));
    }
}
