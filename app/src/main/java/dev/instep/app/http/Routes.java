package dev.instep.app.http;

import dev.instep.app.output.Answer;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The answer to each request, whichever server carries it. */
public record Routes(Access access, Supplier<List<PipelineStatus>> statuses, BooleanSupplier ready) {
    /** A response. */
    record Reply(int status, Map<String, String> headers, String body) {}

    /** An error's body, as RFC 9457 has it. */
    record ProblemDetails(int status, String title, String detail) {}

    Reply answer(String method, String path, @Nullable String host, @Nullable String authorization) {
        if (!access.allowsHost(host)) {
            return problem(403, "Forbidden", "The Host header does not name this machine. Use localhost or 127.0.0.1.");
        }
        boolean probe = path.equals("/healthz") || path.equals("/readyz");
        if (!probe && !access.allowsAuthorization(authorization)) {
            return problem(401, "Unauthorized", "Send " + Access.TOKEN_VARIABLE + " as a bearer token.");
        }
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return problem(405, "Method Not Allowed", "Use GET.");
        }
        return switch (path) {
            case "/healthz" -> ok("text/plain", "ok");
            case "/readyz" ->
                ready.getAsBoolean()
                        ? ok("text/plain", "ready")
                        : problem(
                                503, "Service Unavailable", "A pipeline has not started, or the process is stopping.");
            case "/v1/status" -> ok("application/json", new Answer(true, statuses.get(), List.of()).json());
            default -> problem(404, "Not Found", "The paths are /v1/status, /healthz and /readyz.");
        };
    }

    private static Reply ok(String type, String body) {
        return new Reply(200, Map.of("Content-Type", type), body);
    }

    private static Reply problem(int status, String title, String detail) {
        Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/problem+json"));
        if (status == 401) {
            headers.put("WWW-Authenticate", "Bearer");
        } else if (status == 405) {
            headers.put("Allow", "GET, HEAD");
        }
        return new Reply(status, headers, Json.write(new ProblemDetails(status, title, detail)));
    }
}
