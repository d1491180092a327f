package dev.instep.acceptance.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.api.Api.Response;
import dev.instep.acceptance.harness.MySql;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.examples.follow.FollowService;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.Ports;
import dev.instep.kit.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the example, on the example's own tables and file. */
class FollowServiceTest {
    @Test
    void aFollowIsSeenAtOnceWithRedisAndWithout() throws Exception {
        Path examples = InstepProcess.root().resolve("examples");
        MySql database = MySql.on(MySqlServer.Flavour.obtainable());
        try (Scenario scenario = Scenario.of(database)) {
            database.execute(Files.readAllLines(examples.resolve("social.sql")).stream()
                    .filter(line -> line.startsWith("CREATE TABLE") || line.startsWith("INSERT"))
                    .toArray(String[]::new));
            scenario.views(Files.readString(examples.resolve("social.yaml")).split("views:\n", 2)[1]);
            Api instep = Api.of(scenario.start()).awaitCaughtUp();
            FollowService service = scenario.own(new FollowService(
                    database.server().jdbcUrl(database.details().name()), instep.url(), 0));
            Api users = new Api("http://" + Ports.HOST + ":" + service.port() + "/users/");

            write(users, "PUT", "2/followings/1");
            write(users, "PUT", "2/followings/1");
            assertThat(get(users, "1/followers").json().get("data"))
                    .hasToString("[{\"id\":2,\"name\":\"Grace\",\"city\":\"New York\"}]");
            assertThat(get(users, "1/counts").body()).isEqualTo("{\"followings\":1,\"followers\":1}");

            scenario.redis().kill();
            write(users, "DELETE", "1/followings/2");
            assertThat(get(users, "1/followings").body())
                    .isEqualTo("{\"data\":[],\"total\":0,\"next\":null,\"from\":\"source\"}");
            assertThat(get(users, "2/counts").body()).isEqualTo("{\"followings\":1,\"followers\":0}");
        }
    }

    private static Response get(Api users, String path) {
        Response[] last = new Response[1];
        Wait.until("an answer", () -> {
            last[0] = users.once(path);
            return last[0].status() != 503;
        });
        return last[0];
    }

    private static void write(Api users, String method, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(users.url() + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(200);
    }
}
