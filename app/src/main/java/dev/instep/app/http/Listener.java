package dev.instep.app.http;

import dev.instep.app.file.Urls;
import dev.instep.app.run.Tasks;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The listening socket. The {@link Server} is loaded only when the first client connects, so a process that nobody
 * calls pays for it in neither start-up time nor memory.
 */
public final class Listener implements AutoCloseable {
    public static final String DEFAULT_ADDRESS = "127.0.0.1:7379";

    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final Pattern ADDRESS = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+):(\\d{1,5})");
    private static final long RETRY_MS = 2000;
    private static final int BACKLOG = 1024;

    private final InetSocketAddress address;
    private final Supplier<Router> router;
    private final @Nullable ServerCertificate certificate;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    /** Makes a listener that does not listen yet. */
    public Listener(InetSocketAddress address, Supplier<Router> router, @Nullable ServerCertificate certificate) {
        this.address = address;
        this.router = router;
        this.certificate = certificate;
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
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            socket.bind(address, BACKLOG).configureBlocking(false);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
        LOG.info(
                "Listening on {}://{}",
                certificate == null ? "http" : "https",
                shown(socket.socket().getLocalPort()));
        Tasks.daemon("listen", () -> serveOnDemand(socket)).start();
    }

    private void serveOnDemand(ServerSocketChannel socket) {
        try (socket) {
            try (Selector selector = Selector.open()) {
                socket.register(selector, SelectionKey.OP_ACCEPT);
                while (selector.select(RETRY_MS) == 0) {
                    if (closed.isDone()) {
                        return;
                    }
                }
            }
            try (Server server = new Server(router.get(), certificate)) {
                server.acceptFrom(socket);
                closed.join();
            }
        } catch (IOException e) {
            LOG.error("Stopped serving HTTP: {}", e.getMessage());
        }
    }

    private String failure(IOException e) {
        return "Cannot listen on " + shown(address.getPort()) + " (" + e.getMessage() + ").";
    }

    private String shown(int port) {
        return new Endpoint.Host(address.getHostString(), port).toString();
    }

    @Override
    public void close() {
        closed.complete(true);
    }
}
