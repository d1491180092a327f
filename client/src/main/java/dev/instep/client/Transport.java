package dev.instep.client;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Sends requests, and reads their answers and problems. */
final class Transport {
    /** Longer than the server takes to give up on both Redis and the source. */
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final JsonMapper SNAKE_CASE = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private final String url;
    private final @Nullable String token;
    private final HttpClient http;
    private final JsonMapper mapper;

    private record Value<T>(T data, String from) {}

    private record Problem(@Nullable String code, @Nullable String detail) {}

    private Transport(String url, @Nullable String token, HttpClient http, JsonMapper mapper) {
        this.url = url;
        this.token = token;
        this.http = http;
        this.mapper = mapper;
    }

    static Transport to(String url) {
        if (!url.matches("https?://[^?#@\\s]+")) {
            throw new IllegalArgumentException("Write Instep's address as http://HOST:PORT or https://HOST:PORT.");
        }
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build();
        return new Transport(url.replaceFirst("/$", ""), null, http, SNAKE_CASE);
    }

    Transport withToken(String newToken) {
        // The HTTP client's own refusal would repeat the token.
        if (!newToken.strip().matches("[ -~]+")) {
            throw new IllegalArgumentException("The token is empty, or holds a character outside printable ASCII.");
        }
        return new Transport(url, newToken.strip(), http, mapper);
    }

    Transport withHttp(HttpClient newHttp) {
        return new Transport(url, token, newHttp, mapper);
    }

    Transport withMapper(JsonMapper newMapper) {
        return new Transport(url, token, http, newMapper);
    }

    <T> T value(Address address, Class<T> type) {
        Value<T> value = read(address, Value.class, type);
        return value.data();
    }

    <T extends @Nullable Object> Page<T> page(Address address, Class<?> type) {
        return read(address, Page.class, type);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // A class cannot stand for a type with arguments.
    private <E> E read(Address address, Class<?> envelope, Class<?> content) {
        byte[] body = get(address, Duration.ZERO);
        try {
            return mapper.readValue(body, mapper.getTypeFactory().constructParametricType(envelope, content));
        } catch (JacksonException e) {
            throw new InstepException(
                    200,
                    "unreadable",
                    "The answer to " + address.path() + " does not fit " + content.getName() + ": "
                            + e.getOriginalMessage(),
                    e);
        }
    }

    /** The body of a success. */
    byte[] get(Address address, Duration serverWait) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + address)).timeout(TIMEOUT.plus(serverWait));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<byte[]> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new InstepException(0, "unreachable", "Instep at " + url + " does not answer (" + e + ").", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InstepException(0, "unreachable", "Interrupted while waiting for Instep at " + url + ".", e);
        }
        if (response.statusCode() != 200) {
            throw problem(response.statusCode(), response.body());
        }
        return response.body();
    }

    private InstepException problem(int status, byte[] body) {
        String unknown = url + " answered with status " + status + ", and not as Instep does.";
        try {
            Problem problem = SNAKE_CASE.readValue(body, Problem.class);
            return new InstepException(
                    status,
                    Objects.requireNonNullElse(problem.code(), "unreadable"),
                    Objects.requireNonNullElse(problem.detail(), unknown),
                    null);
        } catch (JacksonException e) {
            return new InstepException(status, "unreadable", unknown, e);
        }
    }
}
