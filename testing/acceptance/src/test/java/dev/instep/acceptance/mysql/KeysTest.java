package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Oracle;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Wait;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class KeysTest extends MySqlScenarios {
    @Test
    void f03ATableNeedsAKeyAndAUniqueOrInvisibleOneWillDo() {
        open(MYSQL_84);
        database.execute("CREATE TABLE tally (a INT, b INT, UNIQUE (a))");
        scenario.views("tallies: {from: tally, as: count, key: \"tally:{a}\"}");
        scenario.once().exits(2, "has no primary key", "ADD PRIMARY KEY");
        assertThat(scenario.redis().call(Jedis::dbSize)).isZero();

        database.execute(
                "DROP TABLE tally",
                "CREATE TABLE code (id INT NOT NULL, b INT, UNIQUE (id))",
                "SET sql_generate_invisible_primary_key = ON",
                "CREATE TABLE tally (a INT, b INT)");
        scenario.addViews("code: {from: code, key: \"code:{id}\"}");
        InstepProcess run = scenario.expectOnly(Oracle.jsonKeys("code")).load();
        scenario.expectAlso(unused -> Map.of("tally:5", "1"));

        assertEqualAfter(
                "INSERT INTO code VALUES (1, 1), (2, 2)",
                "UPDATE code SET id = 3 WHERE id = 1",
                "INSERT INTO tally VALUES (5, 5), (5, 5)",
                "DELETE FROM tally LIMIT 1");
        Log.assertNoRepair(run);
    }

    @Test
    void f06UnsignedKeysOnBothSidesOfTheSignedLimitAreAllLoaded() {
        open(MARIADB);
        database.execute(
                "DELETE FROM item WHERE id > 12",
                "ALTER TABLE item MODIFY id BIGINT UNSIGNED",
                "UPDATE item SET id = id + 9223372036854775801");
        InstepProcess run = scenario.settings("audit: 0", "load_rate: 20").start();

        Wait.until(run::toString, Wait.LIMIT, () -> {
            database.execute("UPDATE item SET qty = qty + 1 WHERE id % 3 = 0");
            return run.output().contains(Log.COMPLETE);
        });

        scenario.assertEqualAfterWait();
        assertThat(scenario.cache().contents()).containsKeys("item:9223372036854775807", "item:9223372036854775808");
    }

    @Test
    void keysAndValuesHaveTheSameBytesUnderAnAsciiLocaleAndAnotherTimeZone() {
        open(MYSQL_80);
        String insert =
                "INSERT INTO odd VALUES (%d, '€é', '仓库 🧺', '2025-10-26 02:30:00', '2025-03-30 02:30:00', 12.5, x'00ff')";
        database.execute("SET time_zone = '+02:00'", """
                CREATE TABLE odd (id INT PRIMARY KEY, latin VARCHAR(9) CHARACTER SET latin1, größe VARCHAR(9),
                  instant TIMESTAMP, wall DATETIME, price DECIMAL(8, 3), bytes VARBINARY(2))""", insert.formatted(1));
        String json = """
                {"id":%d,"latin":"€é","größe":"仓库 🧺","instant":"2025-10-26T00:30:00Z",\
                "wall":"2025-03-30T02:30:00","price":12.500,"bytes":"AP8="}""";
        Map<String, Object> keys = new TreeMap<>();
        scenario.environment("LC_ALL", "C")
                .environment("TZ", "Asia/Tokyo")
                .environment("INSTEP_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Duser.language=tr -Duser.country=TR")
                .expectOnly(unused -> keys)
                .views("""
                        odd: {from: odd, key: "clé:{latin}:{bytes}:{id}", where: "größe like '仓%' and id in (1, 2)"}
                        times: {from: odd, as: zset, key: "at:{wall}", member: id, score: instant}
                        """);
        keys.put("clé:€é:00ff:1", json.formatted(1));
        keys.put("at:2025-03-30T02%3A30%3A00", Map.of("1", 1761438600000.0));
        scenario.load();

        keys.put("clé:€é:00ff:2", json.formatted(2));
        keys.put("at:2025-03-30T02%3A30%3A00", Map.of("1", 1761438600000.0, "2", 1761438600000.0));
        assertEqualAfter("SET time_zone = '+02:00'", insert.formatted(2));
    }
}
