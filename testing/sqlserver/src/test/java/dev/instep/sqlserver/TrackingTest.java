package dev.instep.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.contracts.source.Recording;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import dev.instep.sqlserver.standin.Grammar;
import dev.instep.sqlserver.standin.StandIn;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The documented behaviour of change tracking, and what a poll makes of it. */
class TrackingTest {
    private final StandIn database = new StandIn();
    private Source source;
    private Table item;

    @BeforeEach
    void open() {
        database.table("item", 1, "id int", "qty int");
        database.commit("INSERT INTO item VALUES (1, 1), (3, 3), (4, 4)");
        source = database.open();
        item = source.describe("item", List.of());
    }

    @AfterEach
    void close() {
        source.close();
        database.close();
    }

    @Test
    void f55GivesOneNetChangeForEachKey() {
        Position before = here();
        database.commit("INSERT INTO item VALUES (9, 0)");
        Position between = here();
        database.commit("UPDATE item SET qty = 5 WHERE id = 9");
        assertThat(since(before)).containsExactly("put 9=5");
        assertThat(since(between)).containsExactly("put 9=5");
        Position after = here();
        assertThat(since(after)).isEmpty();
        database.commit("DELETE FROM item WHERE id IN (1, 3)", "INSERT INTO item VALUES (2, 2)");
        database.commit("DELETE FROM item WHERE id = 2", "INSERT INTO item VALUES (3, 30)");
        database.commit("UPDATE item SET id = 5 WHERE id = 4");
        assertThat(since(after)).containsExactly("delete 1", "delete 2", "put 3=30", "delete 4", "put 5=4");
    }

    @Test
    void f52TheMinimumVersionItselfIsValid() {
        Position old = here();
        database.commit("DELETE FROM item WHERE id = 1");
        Position atMinimum = here();
        database.cleanUp("item", database.version());
        database.commit("DELETE FROM item WHERE id = 3");
        assertThat(since(old)).containsExactly("table");
        assertThat(since(atMinimum)).containsExactly("delete 3");
        assertThat(source.whyLost(old)).isEmpty();
    }

    @Test
    void f53SeesATruncateThatMovesNoNumber() {
        database.track("item", false);
        database.track("item", true);
        Position begun = here();
        assertThat(since(begun)).isEmpty();
        database.truncate("item");
        assertThat(since(begun)).containsExactly("table");
        database.commit("INSERT INTO item VALUES (7, 7)");
        assertThat(since(begun)).containsExactly("table");
    }

    @Test
    void theFirstWriteAfterTrackingBeganIsNoTruncate() {
        database.track("item", false);
        database.track("item", true);
        Position begun = here();
        database.commit("DELETE FROM item WHERE id = 1");
        assertThat(since(begun)).containsExactly("delete 1");
    }

    @Test
    void f54ARestoreLosesThePositionEvenWhereItsNumberLooksValid() {
        database.backUp();
        database.commit("DELETE FROM item WHERE id = 1");
        Position saved = here();
        database.restore();
        database.commit("DELETE FROM item WHERE id = 3");
        database.commit("DELETE FROM item WHERE id = 4");
        assertThat(source.whyLost(saved)).contains("the database was restored or replaced");
        assertThat(source.end().covers(saved)).isFalse();
    }

    @Test
    void f54AVersionThatGoesBackLosesThePosition() {
        Position saved = here();
        database.set("UPDATE sys.state SET version = 0");
        assertThat(source.whyLost(saved)).contains("the database went back from version 1 to 0");
    }

    @Test
    void aCommitAndACleanupDuringAPollAreUnseenByIt() {
        Position from = here();
        database.commit("UPDATE item SET qty = 10 WHERE id = 1");
        database.after("SELECT TOP (1) 1 FROM", () -> {
            database.commit("UPDATE item SET qty = 11 WHERE id IN (1, 3)");
            database.cleanUp("item", 2);
        });
        try (Recording log = Recording.start(source, from, Recording.subscription(item))) {
            assertThat(told(log.next().reports())).containsExactly("put 1=10");
            assertThat(told(log.next().reports())).containsExactly("put 1=11", "put 3=11");
        }
    }

    @Test
    void anIdlePollOpensNoTransactionAndReadsNoTable() {
        Position from = here();
        assertThat(since(from)).isEmpty();
        assertThat(database.heard()).noneMatch(sql -> sql.startsWith("BEGIN") || sql.contains("[dbo]"));
    }

    @Test
    void aKeyThatChangesInCaseAloneReloadsItsTableButOtherChangesDoNot() {
        database.table("tag", 1, "id varchar(10)", "qty int");
        database.commit("INSERT INTO tag VALUES ('ant', 1), ('bee', 1)");
        item = source.describe("tag", List.of());
        Position from = here();
        database.commit(
                "UPDATE tag SET qty = 2", "INSERT INTO tag VALUES ('cat', 3)", "DELETE FROM tag WHERE id = 'bee'");
        assertThat(since(from)).containsExactly("put ant=2", "delete bee", "put cat=3");
        from = here();
        database.commit("DELETE FROM tag WHERE id = 'ant'", "INSERT INTO tag VALUES ('ANT', 2)");
        assertThat(since(from)).containsExactly("put ANT=2", "table");
    }

    @Test
    void aTableAlteredBeforeItsFirstPollIsDescribedAgain() {
        Position unmarked = source.prepare(List.of(), null);
        database.addColumn("item", "grade");
        assertThat(since(unmarked)).contains("layout");
    }

    @Test
    void aPassingErrorEndsTheReaderAndALastingOneIsRefused() {
        Map.of(
                        1205,
                        UnavailableException.class,
                        3961,
                        UnavailableException.class,
                        3958,
                        UnavailableException.class,
                        3952,
                        RefusedException.class,
                        22117,
                        RefusedException.class,
                        229,
                        RefusedException.class)
                .forEach((code, expected) -> {
                    Position from = here();
                    database.commit("UPDATE item SET qty = qty + 1");
                    database.after("LEFT JOIN [dbo]", () -> {
                        throw new SQLException("Failed with " + StandIn.PASSWORD, "S0001", code);
                    });
                    try (Recording log = Recording.start(source, from, Recording.subscription(item))) {
                        assertThat(log.failure())
                                .isInstanceOf(expected)
                                .hasMessageContaining("error " + code)
                                .hasMessageNotContaining(StandIn.PASSWORD)
                                .hasNoCause();
                        assertThat(log.untaken()).isEmpty();
                    }
                });
    }

    @Test
    void theGrammarRejectsWhatIsNotTSql() {
        for (String sql : List.of("SELECT a FROM t LIMIT 5", "SELECT a, FROM t", "SELECT CAST(a AS) FROM t")) {
            assertThatThrownBy(() -> Grammar.check(sql)).as(sql).isInstanceOf(AssertionError.class);
        }
    }

    private Position here() {
        return source.position(source.prepare(List.of(item), null).text());
    }

    private List<String> since(Position from) {
        try (Recording log = Recording.start(source, from, Recording.subscription(item))) {
            return told(log.until(source.end()));
        }
    }

    private static List<String> told(List<Recording.Report> reports) {
        return reports.stream()
                .map(report -> {
                    if (report instanceof Recording.Change change) {
                        return change.after() == null
                                ? "delete " + change.before().text(0)
                                : "put " + change.after().text(0) + "="
                                        + change.after().text(1);
                    }
                    return report instanceof Recording.TableChanged ? "table" : "layout";
                })
                .toList();
    }
}
