package dev.instep.acceptance.commands;

import static dev.instep.kit.MySqlServer.Flavour.MARIADB;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_80;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_84;
import static dev.instep.kit.MySqlServer.Flavour.MYSQL_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.harness.MySqlScenarios;
import dev.instep.acceptance.harness.Result;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Ports;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A mistake gets status 2, its cause and its cure. Nothing is written, and no password is printed. */
class BadInputTest extends MySqlScenarios {
    private static final String WRONG_PASSWORD = "not-the-s3cret";

    @Test
    void aWrongFileIsRefused() {
        open(MARIADB);
        scenario.instep("run", "absent.yaml").exits(2, "absent.yaml");
        scenario.instep("run", "--oncee").exits(2, "--oncee", "--once");

        scenario.settings("load_rat: 5", "name: ${NO_SUCH_VARIABLE}");
        assertRefused("line 3", "load_rat", "'load_rate'", "NO_SUCH_VARIABLE", "export");

        scenario.write("instep.yaml", "source: [" + database.url() + "\ntarget: {");
        assertRefused("instep.yaml, line");
    }

    @Test
    void aWrongUrlOrPasswordIsRefused() {
        open(MYSQL_84);
        String url = database.url();

        scenario.source(url.replace("mysql://", "mysq://"));
        assertRefused("mysq", "mysql");
        scenario.source(url + "x");
        assertRefused(database.details().name() + "x", "Correct its name");

        scenario.redis().call(redis -> redis.aclSetUser("writer", "on", ">right", "~*", "+@all"));
        scenario.source(url.replace(database.details().password(), WRONG_PASSWORD))
                .target("redis://writer:" + WRONG_PASSWORD + "@"
                        + scenario.redis().address());
        assertRefused("refused the log-in", "rejects the password", "Correct the user and password");
    }

    @Test
    void everyWrongTableColumnAndKeyIsListedAtOnce() {
        open(MYSQL_80);
        scenario.addViews("""
                table: {from: itme, key: "a:{id}"}
                column: {from: item, key: "b:{id}", columns: [id, qyt]}
                filter: {from: item, key: "c:{id}", where: "shpo = 'east'"}
                shared: {from: item, key: "d:{shop}"}
                twin: {from: item, as: count, key: "item:{qty}"}
                """);

        assertRefused(
                "no table 'itme'",
                "no column 'qyt'",
                "Did you mean 'qty'?",
                "Did you mean 'shop'?",
                "covers neither the primary key",
                "same keys as the view 'item'");
    }

    @Test
    void theStatementsThatCheckPrintsCureAPrivilegeAndASetting() {
        openAlone(MYSQL_84, "--binlog-format=MIXED", "--binlog-row-image=MINIMAL", "--binlog-expire-logs-seconds=3600");
        database.execute(
                "REVOKE REPLICATION SLAVE ON *.* FROM " + database.details().account());

        assertRefused("binlog_format=MIXED", "binlog_row_image=MINIMAL", "lacks the privilege REPLICATION SLAVE");

        Result check = scenario.instep("check").exits(2, "warning: ", "3600 seconds");
        Pattern.compile("(GRANT|SET PERSIST|SET GLOBAL) [^;]*;")
                .matcher(check.output())
                .results()
                .forEach(cure -> database.execute(cure.group()));
        assertThat(scenario.instep("check").exits(0).output()).doesNotContain("warning");
        assertThat(scenario.redis().call(Jedis::dbSize)).isZero();
    }

    @Test
    void anUnreachableServerFailsCheckAndOnceWhileRunKeepsTrying() {
        open(MYSQL_9);
        FaultProxy source = scenario.proxySource();
        source.refuse();

        assertNoPassword(
                scenario.instep("check").exits(2, String.valueOf(source.port())).output());
        assertNoPassword(scenario.once().exits(1, String.valueOf(source.port())).output());
        scenario.redis().stop();
        InstepProcess run = scenario.start();
        assertThat(run.awaitLine(Log.RETRYING))
                .contains(String.valueOf(scenario.redis().port()));

        scenario.redis().restart();
        run.awaitLine(String.valueOf(source.port()));
        source.resume();
        scenario.awaitEqual();
        assertNoPassword(run.output());
        assertThat(run.output()).doesNotContain("\tat ");
    }

    private void assertRefused(String... texts) {
        assertNoPassword(scenario.instep("check").exits(2, texts).output());
        assertNoPassword(scenario.instep("run", "--listen", Ports.HOST + ":" + Ports.free())
                .exits(2, texts)
                .output());
        assertThat(scenario.redis().call(Jedis::dbSize)).isZero();
    }

    private void assertNoPassword(String output) {
        assertThat(output).doesNotContain(database.details().password(), WRONG_PASSWORD);
    }
}
