package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.instep.app.file.Urls;
import dev.instep.app.run.Tasks;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries {@link Routes} on the JDK's HTTP server, which adds next to nothing to start-up time and memory. */
public final class Listener implements AutoCloseable {
    public static final String DEFAULT_ADDRESS = "127.0.0.1:7379";

    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Pattern ADDRESS = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+):(\\d{1,5})");
    private static final long RETRY_MS = 2000;

    private final InetSocketAddress address;
    private final Routes routes;
    private final HttpServer server;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    /** Makes a server that does not listen yet. */
    public Listener(InetSocketAddress address, Routes routes) {
        this.address = address;
        this.routes = routes;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxRspTime", "30");
        System.setProperty("jdk.httpserver.maxConnections", "256");
        try {
            server = HttpServer.create();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(Executors.newCachedThreadPool(task -> Tasks.daemon("http", task)));
    }

    /** Reads {@code HOST:PORT}. */
    public static InetSocketAddress address(String text) {
        Matcher parts = ADDRESS.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new RefusedException(
                    "--listen is '" + Urls.withoutSecrets(text) + "'.",
                    "Write HOST:PORT, as in " + DEFAULT_ADDRESS + ".");
        }
        InetSocketAddress address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        if (address.isUnresolved()) {
            throw new RefusedException(
                    "--listen names the unknown host '" + parts.group(1) + "'.", "Name an address of this machine.");
        }
        return address;
    }

    /** Listens now, or refuses. */
    public void listen() {
        try {
            bind();
        } catch (IOException e) {
            throw new RefusedException(failure(e), "Choose another address with --listen, or stop what uses it.");
        }
    }

    /** Listens as soon as the port is free, which for a standby is when the writer beside it has ended. */
    public void listenWhenFree() {
        boolean told = false;
        do {
            try {
                bind();
                return;
            } catch (IOException e) {
                if (!told) {
                    LOG.info("{} Going on without HTTP until it is free; --listen chooses another.", failure(e));
                }
                told = true;
            }
        } while (!Tasks.endsWithin(closed, RETRY_MS));
    }

    private void bind() throws IOException {
        server.bind(address, 0);
        server.start();
        LOG.info("Listening on http://{}", shown(server.getAddress().getPort()));
    }

    private String failure(IOException e) {
        return "Cannot listen on " + shown(address.getPort()) + " (" + e.getMessage() + ").";
    }

    private String shown(int port) {
        return new Endpoint.Host(address.getHostString(), port).toString();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Routes.Reply reply = routes.answer(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getRawPath(),
                    exchange.getRequestHeaders().getFirst("Host"),
                    exchange.getRequestHeaders().getFirst("Authorization"));
            reply.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                byte[] body = (reply.body() + "\n").getBytes(UTF_8);
                exchange.sendResponseHeaders(reply.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() {
        closed.complete(true);
        server.stop(0);
    }
}
