package dev.instep.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.kit.MySqlServer.Flavour;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MySqlServerTest {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL_84", "MARIADB"})
    void aReplicaGetsRowsThatOutlivedAKill(Flavour flavour) {
        try (MySqlServer primary = MySqlServer.start(flavour);
                MySqlServer replica = MySqlServer.start(flavour)) {
            MySqlDatabase database = primary.createDatabase("shop");
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (7)");
            primary.kill();
            primary.restart();

            replica.replicateFrom(primary);
            replica.awaitCaughtUpWith(primary);

            assertThat(replica.query("SELECT id FROM shop.t")).containsExactly(List.of("7"));
            assertThat(primary.queryValue("SELECT @@binlog_format")).isEqualTo("ROW");
            assertThat(replica.query("SHOW GRANTS FOR " + database.account()))
                    .hasSize(2)
                    .anyMatch(grant -> grant.get(0).startsWith("GRANT SELECT ON `shop`.*"));
        }
    }

    @Test
    void aServerThatCannotStartShowsItsLog() {
        assertThatThrownBy(() -> MySqlServer.start(Flavour.MARIADB, "--no-such-option"))
                .hasMessageContaining("unknown option '--no-such-option'");
    }
}
