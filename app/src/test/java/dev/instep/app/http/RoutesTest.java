package dev.instep.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.app.run.Tasks;
import dev.instep.kit.Wait;
import dev.instep.spi.RefusedException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
    private static final InetSocketAddress LOOPBACK = Listener.address("127.0.0.1:0");

    /** Never listened on. */
    private static final InetSocketAddress EVERYWHERE = new InetSocketAddress(0);

    @Test
    void offLoopbackAllButTheProbesNeedTheToken() {
        assertThatThrownBy(() -> Access.of(EVERYWHERE, " ")).hasMessageContaining("INSTEP_TOKEN is not set");
        Routes routes = routes(EVERYWHERE, "s3cret");

        assertThat(routes.answer("GET", "/v1/status", "web", "Bearer s3cret").status())
                .isEqualTo(200);
        assertThat(Arrays.asList(null, "", "Bearer ", "Bearer s3cre", "Bearer s3crets", "s3cret"))
                .allMatch(header ->
                        routes.answer("GET", "/v1/status", "web", header).status() == 401);
        assertThat(routes.answer("GET", "/healthz", "web", null).status()).isEqualTo(200);
        assertThat(routes.answer("GET", "/readyz", "web", null).status()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({"localhost:7379,200", "127.0.0.1,200", "[::1]:80,200", "site.example,403", "127.0.0.1.example:1,403"})
    void onLoopbackTheHostMustBeLocal(String host, int status) {
        assertThat(routes(LOOPBACK, null)
                        .answer("GET", "/v1/status", host, null)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void errorsAreProblemDetails() {
        Routes.Reply reply = routes(LOOPBACK, null).answer("POST", "/v1/status", "localhost", null);

        assertThat(reply.headers()).containsEntry("Content-Type", "application/problem+json");
        assertThat(reply.body()).isEqualTo("{\"status\":405,\"title\":\"Method Not Allowed\",\"detail\":\"Use GET.\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7379", "localhost", ":7379", "localhost:70000", "http://localhost:1"})
    void refusesAnAddressThatIsNotHostAndPort(String text) {
        assertThatThrownBy(() -> Listener.address(text)).hasMessageContaining("Write HOST:PORT");
    }

    @Test
    void aBusyPortIsRefusedOrWaitedFor() throws Exception {
        ServerSocket other = new ServerSocket(0, 1, LOOPBACK.getAddress());
        InetSocketAddress address = Listener.address("127.0.0.1:" + other.getLocalPort());
        try (other;
                Listener listener = new Listener(address, routes(address, null))) {
            assertThatThrownBy(listener::listen).isInstanceOf(RefusedException.class);
            Thread waiting = Tasks.daemon("listen", listener::listenWhenFree);
            waiting.start();
            Wait.until("the first attempt", () -> waiting.getState() == Thread.State.TIMED_WAITING);
            other.close();
            waiting.join(Wait.LIMIT.toMillis());

            try (InputStream body = URI.create("http://127.0.0.1:" + address.getPort() + "/healthz")
                    .toURL()
                    .openStream()) {
                assertThat(body).hasContent("ok");
            }
        }
    }

    private static Routes routes(InetSocketAddress address, String token) {
        return new Routes(Access.of(address, token), List::of, () -> false);
    }
}
