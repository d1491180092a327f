package dev.instep.app.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.instep.app.output.Answer;
import dev.instep.app.run.Fleet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What {@code run} serves. A new path is one more line here. */
public final class Routes {
    private Routes() {}

    public static Router of(Access access, Fleet fleet) {
        ReadRoutes reads = new ReadRoutes(fleet::reads);
        return new Router(
                access,
                RequestObserver.NONE,
                List.of(
                        new Route(ReadRoutes.VIEWS + "*", false, reads::view),
                        new Route("/v1/wait", false, reads::await),
                        Route.of(
                                "/v1/status",
                                () -> Reply.ok(Reply.JSON, new Answer(true, fleet.statuses(), List.of()).json())),
                        Route.of("/openapi.json", () -> Reply.ok(Reply.JSON, resource("openapi.json"))),
                        new Route("/healthz", true, request -> completedFuture(Reply.ok("text/plain", "ok"))),
                        new Route("/readyz", true, request -> ready(fleet))));
    }

    /** Anyone may ask, so the answer names no server. */
    private static CompletableFuture<Reply> ready(Fleet fleet) {
        if (!fleet.isRunning()) {
            return completedFuture(Reply.problem(503, "unavailable", "The process is starting or stopping."));
        }
        return fleet.reads()
                .probe()
                .handle((unused, thrown) -> thrown == null
                        ? Reply.ok("text/plain", "ready")
                        : Reply.problem(
                                503,
                                "unavailable",
                                "Neither the target nor the source can answer reads. See /v1/status."));
    }

    /** A file of the jar, in this package. */
    static byte[] resource(String name) {
        try (InputStream in = requireNonNull(Routes.class.getResourceAsStream(name))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
