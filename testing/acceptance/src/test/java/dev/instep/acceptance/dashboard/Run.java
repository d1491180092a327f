package dev.instep.acceptance.dashboard;

import dev.instep.acceptance.harness.Scenario;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.KitException;
import dev.instep.kit.Ports;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** An {@code instep run} that listens on a known port, and wants a token. */
record Run(InstepProcess process, int port) {
    static final String TOKEN = "a-token-of-the-tests";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Run start(Scenario scenario, int port) {
        scenario.environment("INSTEP_TOKEN", TOKEN).environment("HOSTNAME", "web");
        InstepProcess process = scenario.launch("run", "--listen", Ports.HOST + ":" + port);
        process.awaitLine("Listening on");
        return new Run(process, port);
    }

    String url(String path) {
        return "http://" + Ports.HOST + ":" + port + path;
    }

    HttpResponse<String> get(String path) {
        return get(path, TOKEN);
    }

    HttpResponse<String> get(String path, String token) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(path)))
                .header("Authorization", "Bearer " + token)
                .build();
        return KitException.attempt("get " + path, () -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
    }
}
