package dev.instep.source.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.spi.row.Row;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadsTest {
    @Test
    void staleStatisticsDoNotMakeAReadByManyValuesScanTheTable() {
        // Its own server, whose counters nothing else moves.
        try (MySqlServer server = MySqlServer.start(MySqlServer.Flavour.MYSQL_84)) {
            MySqlDatabase database = server.createDatabase();
            database.execute(
                    "CREATE TABLE line (parent INT, n INT, qty INT, PRIMARY KEY (parent, n)) STATS_AUTO_RECALC = 0",
                    "INSERT INTO line VALUES (0, 1, 0), (0, 2, 0), (0, 3, 0), (0, 4, 0), (0, 5, 0)",
                    "ANALYZE TABLE line",
                    "SET cte_max_recursion_depth = 30000",
                    "INSERT INTO line WITH RECURSIVE s (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 30000) SELECT i, 1, 0 FROM s");
            try (Source source = Setup.open(database.url())) {
                Selection all = new Selection(source.describe("line", List.of()), List.of(0, 1, 2));
                List<Row> values = source.scan(all, null, 305).rows().subList(5, 305);
                long before = rowsRead(server);

                assertThat(source.read(all, List.of(0), values)).hasSize(300);

                assertThat(rowsRead(server) - before).isLessThan(1000);
            }
        }
    }

    private static long rowsRead(MySqlServer server) {
        return Long.parseLong(server.query("SHOW GLOBAL STATUS LIKE 'Innodb_rows_read'")
                .get(0)
                .get(1));
    }
}
