package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.read.Query;
import dev.instep.engine.read.ReadException;
import dev.instep.engine.read.Reads;
import dev.instep.engine.read.Result;
import dev.instep.engine.support.Texts;
import dev.instep.spi.target.Entry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The read API's requests as queries, and their results as JSON. */
record ReadRoutes(Supplier<Reads> reads) {
    static final String VIEWS = "/v1/views/";
    private static final List<String> VIEW_PARAMETERS = List.of("fresh", "limit", "cursor", "order", "has", "expand");
    private static final int MAX_WAIT_SECONDS = 3600;
    private static final byte[] DATA = "{\"data\":".getBytes(UTF_8);
    private static final byte[] FROM_REDIS = ",\"from\":\"redis\"}\n".getBytes(UTF_8);
    private static final byte[] FROM_SOURCE = ",\"from\":\"source\"}\n".getBytes(UTF_8);

    CompletableFuture<Reply> view(Request request) {
        List<byte[]> path = request.segmentsAfter(VIEWS);
        Map<String, byte[]> given = request.parameters(VIEW_PARAMETERS);
        Query query = new Query(
                new String(path.get(0), UTF_8),
                path.subList(1, path.size()),
                Boolean.TRUE.equals(choice(given, "fresh", "false", "true")),
                limit(text(given, "limit")),
                text(given, "cursor"),
                choice(given, "order", "asc", "desc"),
                given.get("has"),
                text(given, "expand"));
        return reads.get().read(query).thenApply(ReadRoutes::reply);
    }

    CompletableFuture<Reply> await(Request request) {
        Map<String, byte[]> given = request.parameters(List.of("timeout", "pipeline"));
        String seconds = Objects.requireNonNullElse(text(given, "timeout"), "60");
        if (!seconds.matches("\\d{1,4}(\\.\\d{1,9})?") || Double.parseDouble(seconds) > MAX_WAIT_SECONDS) {
            throw wrong("timeout", seconds, "seconds, from 0 to " + MAX_WAIT_SECONDS);
        }
        return reads.get()
                .await(text(given, "pipeline"), Duration.ofMillis(Math.round(Double.parseDouble(seconds) * 1000)))
                .thenApply(done -> Reply.ok(Reply.JSON, "{\"ok\":true}"));
    }

    private static Reply reply(Result result) {
        byte[] data = result.data();
        if (data == null) {
            return Reply.problem(
                    404,
                    "{\"status\":404,\"title\":\"Not Found\",\"code\":\"no_row\",\"detail\":\"The view has no row with this key.\",\"from\":\""
                            + (result.fromSource() ? "source" : "redis") + "\"}");
        }
        Result.Paging paging = result.paging();
        // A cursor needs no escaping.
        byte[] position = paging == null
                ? Entry.EMPTY
                : (",\"total\":" + paging.total() + ",\"next\":"
                                + (paging.next() == null ? "null" : '"' + paging.next() + '"'))
                        .getBytes(UTF_8);
        byte[] from = result.fromSource() ? FROM_SOURCE : FROM_REDIS;
        ByteBuffer body = ByteBuffer.allocate(DATA.length + data.length + position.length + from.length);
        return Reply.ok(
                Reply.JSON, body.put(DATA).put(data).put(position).put(from).array());
    }

    private static @Nullable String text(Map<String, byte[]> given, String name) {
        byte[] value = given.get(name);
        return value == null ? null : new String(value, UTF_8);
    }

    private static @Nullable Boolean choice(Map<String, byte[]> given, String name, String no, String yes) {
        String text = text(given, name);
        if (text != null && !text.equals(no) && !text.equals(yes)) {
            throw wrong(name, text, yes + " or " + no);
        }
        return text == null ? null : text.equals(yes);
    }

    private static @Nullable Integer limit(@Nullable String text) {
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw wrong("limit", String.valueOf(text), "a number from 1 to " + Query.MAX_LIMIT);
        }
    }

    private static ReadException wrong(String name, String value, String wanted) {
        return ReadException.bad(
                "'" + name + "' is '" + Texts.printable(value.getBytes(UTF_8)) + "'. Give " + wanted + ".");
    }
}
