package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.support.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;

/**
 * A response.
 *
 * @param headers those that not every response has
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Reply(int status, String contentType, byte[] body, Map<String, String> headers) {
    public static final String JSON = "application/json";

    /** An error's body, as RFC 9457 has it. The code tells programs apart what the status does not. */
    private record Details(int status, String title, String code, String detail) {}

    public static Reply ok(String contentType, byte[] body) {
        return new Reply(200, contentType, body, Map.of());
    }

    public static Reply ok(String contentType, String body) {
        return ok(contentType, (body + "\n").getBytes(UTF_8));
    }

    public static Reply problem(int status, String code, String detail) {
        Details details = new Details(status, HttpResponseStatus.valueOf(status).reasonPhrase(), code, detail);
        return problem(status, Json.write(details));
    }

    static Reply problem(int status, String json) {
        Map<String, String> headers = switch (status) {
            case 401 -> Map.of("www-authenticate", "Bearer");
            case 405 -> Map.of("allow", "GET, HEAD");
            case 503 -> Map.of("retry-after", "1");
            default -> Map.of();
        };
        return new Reply(status, "application/problem+json", (json + "\n").getBytes(UTF_8), headers);
    }
}
