package dev.instep.app.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One path of the server.
 *
 * @param path the whole path, or its start followed by {@code *}
 * @param open whether it needs no token; true only for what tells nothing of the data
 * @param handler runs on the server's event loop, so it must not block. It may throw a {@link ReadException}, or fail
 *     with one.
 */
public record Route(String path, boolean open, Function<Request, CompletableFuture<Reply>> handler) {
    /** A route that needs the token, and whose answer is at hand. */
    public static Route of(String path, Supplier<Reply> reply) {
        return new Route(path, false, request -> completedFuture(reply.get()));
    }

    boolean matches(String asked) {
        return path.endsWith("*") ? asked.regionMatches(0, path, 0, path.length() - 1) : asked.equals(path);
    }
}
