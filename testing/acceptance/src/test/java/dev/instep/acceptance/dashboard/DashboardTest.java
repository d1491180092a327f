package dev.instep.acceptance.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.acceptance.harness.Writers;
import dev.instep.kit.FaultProxy;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.kit.Ports;
import dev.instep.kit.Wait;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;

/** One operator's session with one open page. Each test goes on from where the last has left it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
    private static final int ROWS = 5000;
    private static final String MARKUP = "<img src=x onerror=alert(1)></td>é";
    private static final long BIG = 9_007_199_254_740_993L;
    private static final String LINES = "#lookup-table tbody tr";

    private static Scenario scenario;
    private static MySql database;
    private static FaultProxy redisLink;
    private static Browser browser;
    private static Run run;

    @BeforeAll
    static void startWithASlowLoad() {
        database = MySql.on(Flavour.MYSQL_84);
        scenario = Scenario.of(database).settings("audit: 0", "load_rate: 20");
        database.commit(Writers.items(ROWS));
        database.commit(new Edit.Put(BIG, "<b>", 7, MARKUP), new Edit.Put(ROWS + 1, "<b>", 8, null));
        database.execute("ANALYZE TABLE item");
        redisLink = scenario.own(FaultProxy.to(scenario.redis().port()));
        scenario.target("redis://" + Ports.HOST + ":" + redisLink.port());
        scenario.addViews("names: {from: item, key: \"name:{id}\", columns: [id, shop]}");
        browser = scenario.own(new Browser());
        run = Run.start(scenario, Ports.free());
        browser.open(run.url("/"));
    }

    @AfterAll
    static void stop() {
        scenario.close();
    }

    @Test
    @Order(1)
    void showsNothingUntilItHasTheToken() {
        browser.await("#unlock", "needs its token");
        for (String path : List.of("/dashboard/state", "/dashboard/lookup?view=item&1=1", "/metrics")) {
            assertThat(run.get(path, "wrong").statusCode()).as(path).isEqualTo(401);
        }
        browser.press("wrong", Keys.ENTER);
        browser.await("#unlock-error", "did not accept");
        assertThat(browser.texts(".pipeline")).isEmpty();

        browser.press(Run.TOKEN, Keys.ENTER);
        browser.await(".name", "instep");
        assertThat(browser.texts("#unlock")).isEmpty();
    }

    @Test
    @Order(2)
    void showsALoadWithTheTimeLeft() {
        assertThat(browser.await(".passes", " left"))
                .containsPattern("\\d+% · about \\d+ (s|min) left")
                .containsPattern("\\d+ of about [\\d,]+ rows");
        browser.await(".headline", "Loading");
        assertThat(browser.texts(".views .badge")).hasSize(6).containsOnly("loading");
        browser.screenshot("loading");
        assertThat(lookUp("item", String.valueOf(BIG))).contains("Not caught up.", "is loading");
    }

    @Test
    @Order(3)
    void saysWhenTheServerIsGoneAndCarriesOnWhenItIsBack() {
        run.process().terminate();
        browser.await("#offline", "Cannot reach Instep");
        assertThat(browser.texts(".headline")).containsExactly("Unknown");
        browser.screenshot("unreachable");

        run = Run.start(scenario.settings("audit: 0"), run.port());
        browser.await(".headline", "In step");
        assertThat(browser.texts("#offline, .passes")).isEmpty();
        assertThat(browser.title()).isEqualTo("In step · Instep");
    }

    @Test
    @Order(4)
    void followsWritesAndRaisesNoFalseAlarmAboutABusyKey() {
        try (Writers writers = Writers.start(database, random -> List.of(new Edit.Add(1, 1)))) {
            writers.awaitCommits(10);
            for (int i = 0; i < 10; i++) {
                assertThat(run.get("/dashboard/lookup?view=item&1=1").body())
                        .containsPattern("\"verdict\":\"(same|lagging)\"");
            }
            Wait.until(
                    "a rate in the plot",
                    () -> browser.find("[data-part=rate-plot]")
                            .getDomAttribute("aria-label")
                            .matches("changes/s: [1-9].*"));
        }
        assertThat(browser.texts(".plot canvas")).hasSize(2);
        assertThat(browser.texts(".end .lead")).containsExactly("MySQL", "Redis");
        browser.await(".views li", "stock set shop:{shop}:items live");
        assertThat(run.get("/dashboard/state").body()).doesNotContain("@");
    }

    @Test
    @Order(5)
    void showsAKeyBesideItsRowAsText() {
        assertThat(lookUp("item", String.valueOf(BIG))).startsWith("Right.");
        List<String> row = List.of("id " + BIG + " " + BIG, "shop <b> <b>", "qty 7 7", "note " + MARKUP + " " + MARKUP);
        assertThat(browser.texts(LINES)).isEqualTo(row);
        assertThat(browser.texts("#lookup img, #lookup b")).isEmpty();

        assertThat(lookUp("fields", String.valueOf(BIG))).startsWith("Right.");
        assertThat(browser.texts(LINES)).isEqualTo(row);
        assertThat(lookUp("names", String.valueOf(BIG))).startsWith("Right.");
        assertThat(browser.texts(LINES)).as("only the declared columns").isEqualTo(row.subList(0, 2));
        assertThat(lookUp("ranking", "<b>")).startsWith("Right.");
        assertThat(browser.texts(LINES)).containsExactly("5001 8 8", BIG + " 7 7");
        assertThat(lookUp("size", "<b>")).startsWith("Right.");
        assertThat(browser.texts(LINES)).containsExactly("count 2 2");
        assertThat(lookUp("stock", "..' OR 1=1 -- &1=%")).startsWith("Absent from both.");
    }

    @Test
    @Order(6)
    void showsNoKeyOfAnotherProgram() {
        scenario.redis().call(redis -> redis.mset("item:settings", "{\"secret\":1}", "shop:none:count", "secret"));
        assertThat(lookUp("item", "settings")).contains("'settings' is no value of 'id'");
        assertThat(run.get("/dashboard/lookup?view=size&1=none").body())
                .contains("another program's")
                .doesNotContain("secret");
        assertThat(run.get("/dashboard/lookup?view=mysql.user&1=1").statusCode())
                .isEqualTo(404);
        assertThat(run.get("/dashboard/lookup?view=item").statusCode()).isEqualTo(400);
        scenario.redis().call(redis -> redis.del("item:settings", "shop:none:count"));
    }

    @Test
    @Order(7)
    void showsDamageAndItsRepair() {
        scenario.redis().call(redis -> redis.del("item:2"));
        scenario.redis().call(redis -> redis.srem("shop:<b>:items", "5001"));
        scenario.redis().call(redis -> redis.hset("fields:" + BIG, "qty", "6"));
        assertThat(lookUp("item", "2")).startsWith("Wrong. The key is missing");
        assertThat(lookUp("stock", "<b>")).startsWith("Wrong.");
        assertThat(browser.texts(LINES)).containsExactly("5001 – member", BIG + " member member");
        assertThat(lookUp("fields", String.valueOf(BIG))).startsWith("Wrong.");
        assertThat(browser.texts(LINES + "[data-level]")).containsExactly("qty 6 7");

        scenario.instep("verify").exits(1);
        browser.await(".headline", "Differences found");
        assertThat(browser.await("[data-part=found]", "2 missing, 1 wrong")).contains("shop:<b>:items", "by verify");
        browser.screenshot("differences");

        scenario.instep("verify", "--repair").exits(0);
        browser.await(".headline", "In step");
        browser.await("[data-part=healed]", "3 differences mended");
        browser.await("[data-part=verified]", "over 5,002 rows");
        assertThat(lookUp("fields", String.valueOf(BIG))).startsWith("Right.");
        browser.screenshot("healthy");
    }

    @Test
    @Order(8)
    void worksByKeyboardInTheDarkAndOnAPhone() {
        String background = "return getComputedStyle(document.body).backgroundColor";
        Object light = browser.script(background);
        browser.prefer("dark");
        Wait.until("the dark theme", () -> !browser.script(background).equals(light));
        browser.screenshot("dark");

        browser.resize(360, 740);
        browser.open(run.url("/"));
        browser.await(".headline", "In step");
        browser.press(Keys.TAB, Keys.ENTER, Keys.TAB, Keys.TAB, String.valueOf(BIG), Keys.ENTER);
        browser.await("#lookup-verdict", "Right.");
        assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        browser.find("#theme").sendKeys(Keys.SPACE);
        assertThat(browser.script(background)).isEqualTo(light);
        browser.screenshot("phone");
        browser.resize(1280, 800);
    }

    @Test
    @Order(9)
    void showsAStallWithItsCause() {
        redisLink.refuse();
        assertThat(browser.await(".verdict", "Stalled")).contains(String.valueOf(redisLink.port()));
        assertThat(browser.texts(".views .badge")).containsOnly("behind");
        assertThat(lookUp("item", "2")).startsWith("Cannot tell.");
        assertThat(browser.texts("#lookup-table thead")).containsExactly("item:2 Redis: not read Source: present");
        browser.screenshot("broken");
    }

    @Test
    @Order(10)
    void staysWithinItsPolicy() {
        assertThat(run.get("/").headers().firstValue("content-security-policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat((List<?>) browser.script("return performance.getEntriesByType('resource').map(each => each.name)"))
                .isNotEmpty()
                .allMatch(url -> url.toString().startsWith(run.url("/dashboard/")));
        assertThat(browser.console())
                .as("no error of a script or of the policy; only the requests that were meant to fail")
                .allMatch(line -> line.matches(".*/dashboard/(state|lookup).* Failed to load resource.*"));
    }

    /** Uses the form, and gives the verdict. */
    private static String lookUp(String view, String value) {
        browser.find("#lookup-view option[value=" + view + "]").click();
        browser.find("#lookup-values input").clear();
        browser.find("#lookup-values input").sendKeys(value, Keys.ENTER);
        return browser.await("#lookup-verdict .notice:not([data-level=unknown])", "");
    }
}
