package dev.instep.acceptance.mysql;

import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.acceptance.harness.Watcher;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Wait;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The connection that carries the log. */
class LinkTest extends MySqlScenarios {
    private static final int BULK = 5000;
    private static final int PACKET_HEADER_BYTES = 5;

    @Test
    void f14ALinkCutInsideATransactionRepeatsAndLosesNothing() {
        openAlone(MYSQL_84, "--gtid-mode=ON", "--enforce-gtid-consistency=ON");
        FaultProxy proxy = scenario.standardViews("item", "size").proxySource();
        InstepProcess run = scenario.load();
        var reader = scenario.own(new Watcher<>(scenario.redis(), redis -> "" + redis.get("shop:bulk:count")));

        int inserted = 0;
        for (String lastEvent : List.of("Gtid", "Table_map", "Write_rows")) {
            List<String> start = database.query("SHOW BINARY LOG STATUS").get(0);
            int cuts = proxy.triggeredCuts();
            proxy.stall();
            inserted += BULK;
            database.commit(LongStream.range(inserted, inserted + BULK)
                    .mapToObj(id -> new Edit.Put(id, "bulk", 1, null))
                    .toList());
            proxy.cutAfter(bytesThrough(lastEvent, start));
            proxy.resume();

            scenario.awaitEqual();
            assertThat(proxy.triggeredCuts()).isEqualTo(cuts + 1);
        }

        assertThat(reader.stop()).isSubsetOf("null", "5000", "10000", "15000");
        Log.assertNoRepair(run);
    }

    @Test
    void f16PipelinesDoNotShareAReplicaIdAndAForcedClashIsNamed() {
        open(MYSQL_80);
        Scenario other = scenario.own(Scenario.of(MySql.on(MYSQL_80)));
        other.database().commit(Writers.items(5));
        List<InstepProcess> runs = List.of(scenario.load(), other.load());
        other.database().commit(new Edit.Add(1, 1));
        awaitEqualAfter("UPDATE item SET qty = qty + 1");
        other.awaitEqual();
        for (InstepProcess run : runs) {
            assertThat(run.terminate()).isZero();
            assertThat(run.output()).doesNotContain(Log.RETRYING);
        }

        InstepProcess one = scenario.source(database.url() + "?server_id=4242").start();
        InstepProcess two =
                other.source(other.database().url() + "?server_id=4242").start();
        Wait.until(() -> one + "\n" + two, Wait.LIMIT, () -> (one.output() + two.output()).contains("server_id"));
        two.kill();

        assertEqualAfter("UPDATE item SET qty = qty + 1");
        Log.assertNoRepair(one);
        Log.assertNoRepair(two);
    }

    /** How much the server sends from a position to the end of the first event of a type. */
    private long bytesThrough(String type, List<String> position) {
        long bytes = 0;
        for (List<String> event :
                database.query("SHOW BINLOG EVENTS IN '" + position.get(0) + "' FROM " + position.get(1))) {
            bytes += PACKET_HEADER_BYTES + Long.parseLong(event.get(4)) - Long.parseLong(event.get(1));
            if (event.get(2).equals(type)) {
                return bytes;
            }
        }
        throw new AssertionError("The log has no " + type);
    }
}
