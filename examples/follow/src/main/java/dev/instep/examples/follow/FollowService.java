package dev.instep.examples.follow;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.instep.client.Instep;
import dev.instep.client.InstepException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.MariaDbPoolDataSource;
import tools.jackson.databind.json.JsonMapper;

/** Serves {@link Follows} over HTTP, on loopback. */
public final class FollowService implements AutoCloseable {
    private static final Pattern PATH =
            Pattern.compile("/users/(\\d{1,9})/(followings|followers|counts)(?:/(\\d{1,9}))?");
    private static final JsonMapper JSON = new JsonMapper();

    private final MariaDbPoolDataSource database;
    private final Follows follows;
    private final ExecutorService threads = Executors.newFixedThreadPool(8);
    private final HttpServer server;

    private record Response(int status, Object body) {
        static Response error(int status, @Nullable String message) {
            return new Response(status, Map.of("error", String.valueOf(message)));
        }
    }

    public FollowService(String jdbcUrl, String instepUrl, int port) throws IOException, SQLException {
        database = new MariaDbPoolDataSource(jdbcUrl);
        // Fresh, so that a user who follows someone sees it on the very next page.
        follows = new Follows(database, Instep.at(instepUrl).fresh());
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        Map<String, String> environment = System.getenv();
        String jdbcUrl = environment.get("JDBC_URL");
        if (jdbcUrl == null) {
            System.err.println("Set JDBC_URL, as in jdbc:mariadb://127.0.0.1/social?user=app&password=...");
            System.exit(2);
            return;
        }
        FollowService service =
                new FollowService(jdbcUrl, environment.getOrDefault("INSTEP_URL", "http://127.0.0.1:7379"), 8080);
        System.out.println("Listening on http://127.0.0.1:" + service.port());
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response;
            try {
                response = answer(exchange.getRequestMethod(), exchange.getRequestURI());
            } catch (InstepException e) {
                response = Response.error(e.isTemporary() ? 503 : e.status() == 400 ? 400 : 500, e.getMessage());
            } catch (SQLException e) {
                response = Response.error(503, "The database did not take the write (" + e.getSQLState() + ").");
            }
            byte[] body = JSON.writeValueAsBytes(response.body());
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(response.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Response answer(String method, URI uri) throws SQLException {
        Matcher path = PATH.matcher(uri.getPath());
        if (!path.matches()) {
            return Response.error(
                    404, "The paths are /users/ID/followings[/ID], /users/ID/followers and /users/ID/counts.");
        }
        long user = Long.parseLong(path.group(1));
        String other = path.group(3);
        String cursor = uri.getQuery() == null ? null : uri.getQuery().replaceFirst("^cursor=", "");
        return switch (method + " " + path.group(2) + (other == null ? "" : "/ID")) {
            case "PUT followings/ID" -> {
                follows.follow(user, Long.parseLong(other));
                yield new Response(200, Map.of("following", true));
            }
            case "DELETE followings/ID" -> {
                follows.unfollow(user, Long.parseLong(other));
                yield new Response(200, Map.of("following", false));
            }
            case "GET followings" -> new Response(200, follows.followings(user, cursor));
            case "GET followers" -> new Response(200, follows.followers(user, cursor));
            case "GET counts" -> new Response(200, follows.counts(user));
            default -> Response.error(405, "PUT or DELETE a following; GET the rest.");
        };
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        database.close();
    }
}
