package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.app.run.Tasks;
import dev.instep.kit.Ports;
import dev.instep.kit.Wait;
import dev.instep.spi.RefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    /** Never listened on. */
    private static final InetSocketAddress EVERYWHERE = new InetSocketAddress(0);

    private final List<String> observed = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Reply> slow = new CompletableFuture<>();

    @Test
    void offLoopbackAllButOpenRoutesNeedTheToken() {
        assertThatThrownBy(() -> Access.of(EVERYWHERE, " ")).hasMessageContaining("INSTEP_TOKEN is not set");
        Router router = router(EVERYWHERE, "s3cret");

        assertThat(status(router, "/data", Map.of("host", "web", "authorization", "Bearer s3cret")))
                .isEqualTo(200);
        assertThat(List.of("", "Bearer ", "Bearer s3cre", "Bearer s3crets", "s3cret"))
                .allMatch(header -> status(router, "/data", Map.of("authorization", header)) == 401);
        assertThat(status(router, "/data", Map.of())).isEqualTo(401);
        assertThat(status(router, "/unknown", Map.of())).isEqualTo(401);
        assertThat(status(router, "/open", Map.of())).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"localhost:7379,200", "127.0.0.1,200", "[::1]:80,200", "site.example,403", "127.0.0.1.example:1,403"})
    void onLoopbackTheHostMustBeLocal(String host, int status) {
        assertThat(status(router(LOOPBACK, null), "/data", Map.of("host", host)))
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "origin,http://localhost:1,200",
        "origin,http://localhost:2,403",
        "origin,null,403",
        "sec-fetch-site,same-origin,200",
        "sec-fetch-site,none,200",
        "sec-fetch-site,same-site,403",
        "sec-fetch-site,cross-site,403"
    })
    void pagesOfOtherOriginsAreTurnedAway(String header, String value, int status) {
        assertThat(status(router(LOOPBACK, null), "/data", Map.of("host", "localhost:1", header, value)))
                .isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7379", "localhost", ":7379", "localhost:70000", "http://localhost:1"})
    void refusesAnAddressThatIsNotHostAndPort(String text) {
        assertThatThrownBy(() -> Listener.address(text)).hasMessageContaining("Write HOST:PORT");
    }

    @Test
    void aBusyPortIsRefusedOrWaitedFor() throws Exception {
        ServerSocket other = new ServerSocket(0, 1, LOOPBACK.getAddress());
        try (other;
                Listener listener = listener(other.getLocalPort())) {
            assertThatThrownBy(listener::listen).isInstanceOf(RefusedException.class);
            Thread waiting = Tasks.daemon("listen", listener::listenWhenFree);
            waiting.start();
            Wait.until("the first attempt", () -> waiting.getState() == Thread.State.TIMED_WAITING);
            other.close();
            waiting.join(Wait.LIMIT.toMillis());

            assertThat(exchange(other.getLocalPort(), "GET /data HTTP/1.0\r\n\r\n"))
                    .endsWith("\r\n\r\nfast\n");
            assertThat(observed).containsExactly("/data 200");
        }
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws Exception {
        int port = Ports.free();
        try (Listener listener = listener(port)) {
            listener.listen();
            var unused = slow.completeOnTimeout(Reply.ok("text/plain", "slow"), 1, SECONDS);

            assertThat(exchange(
                            port, "GET /slow HTTP/1.1\r\n\r\nHEAD /data HTTP/1.1\r\n\r\nGET /data HTTP/1.1\r\n\r\n"))
                    .containsSubsequence("200 OK", "slow", "200 OK", "200 OK", "fast")
                    .containsOnlyOnce("fast");
        }
    }

    @Test
    void whatIsTooLargeOrNotAReadGetsAProblem() throws Exception {
        Map<String, String> statuses = Map.of(
                "GET /" + "a".repeat(Server.MAX_LINE_BYTES) + " HTTP/1.1\r\n\r\n",
                "414",
                "GET /data HTTP/1.1\r\nx: " + "a".repeat(Server.MAX_HEADER_BYTES) + "\r\n\r\n",
                "431",
                "GET /data HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}",
                "413",
                "POST /data HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}",
                "405",
                "DELETE /data HTTP/1.1\r\n\r\n",
                "405",
                "GET /nothing HTTP/1.1\r\n\r\n",
                "404",
                "hello\r\n\r\n",
                "400");
        int port = Ports.free();
        try (Listener listener = listener(port)) {
            listener.listen();
            for (Map.Entry<String, String> each : statuses.entrySet()) {
                assertThat(exchange(port, each.getKey()))
                        .startsWith("HTTP/1.1 " + each.getValue())
                        .contains("application/problem+json", "{\"status\":" + each.getValue());
            }
        }
    }

    @Test
    void connectionsBeyondTheLimitAreToldToComeBack() throws Exception {
        int port = Ports.free();
        List<Socket> held = new ArrayList<>();
        try (Listener listener = listener(port)) {
            listener.listen();
            for (int i = 0; i < Server.MAX_CONNECTIONS; i++) {
                held.add(new Socket(LOOPBACK.getAddress(), port));
                held.get(i).getOutputStream().write("GET /data HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            }
            Wait.until("their answers", () -> observed.size() == Server.MAX_CONNECTIONS);

            assertThat(exchange(port, "GET /data HTTP/1.1\r\n\r\n"))
                    .startsWith("HTTP/1.1 503")
                    .contains("retry-after: 1");
        } finally {
            for (Socket socket : held) {
                socket.close();
            }
        }
    }

    private static String exchange(int port, String request) throws IOException {
        try (Socket socket = new Socket(LOOPBACK.getAddress(), port)) {
            socket.setSoTimeout((int) Wait.LIMIT.toMillis());
            socket.getOutputStream().write(request.getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static int status(Router router, String path, Map<String, String> headers) {
        return router.answer("GET", path, headers::get).join().status();
    }

    private Listener listener(int port) {
        return new Listener(Listener.address(Ports.HOST + ":" + port), () -> router(LOOPBACK, null), null);
    }

    private Router router(InetSocketAddress address, String token) {
        return new Router(
                Access.of(address, token),
                (route, status, nanos) -> observed.add(route + " " + status),
                List.of(
                        Route.of("/data", () -> Reply.ok("text/plain", "fast")),
                        new Route("/slow", false, request -> slow),
                        new Route("/open", true, request -> completedFuture(Reply.ok("text/plain", "open")))));
    }
}
