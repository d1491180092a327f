package dev.instep.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loopback TCP proxy that breaks on demand. A link is one client's connection; downstream is towards the client.
 * Thread-safe: the proxy's monitor guards its own state and that of its links.
 */
public final class FaultProxy implements AutoCloseable {
    private static final long NEVER = Long.MAX_VALUE;

    private enum Mode {
        FORWARD,
        REFUSE,
        SWALLOW,
        STALL
    }

    private final ServerSocket listener;
    private final Set<Link> links = new HashSet<>();
    private int targetPort;
    private Mode mode = Mode.FORWARD;
    private long bytesUntilCut = NEVER;
    private @Nullable String requestToLeaveUnanswered;
    private @Nullable String replyToHold;
    private @Nullable Link held;
    private long downstreamBytes;
    private int acceptedLinks;
    private int triggeredCuts;

    private FaultProxy(ServerSocket listener, int targetPort) {
        this.listener = listener;
        this.targetPort = targetPort;
    }

    /** Starts a proxy to a loopback port. */
    public static FaultProxy to(int targetPort) {
        ServerSocket listener = KitException.attempt(
                "start a proxy", () -> new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress()));
        FaultProxy proxy = new FaultProxy(listener, targetPort);
        background(proxy::acceptLinks);
        return proxy;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes the open links. New ones are served as before. */
    public synchronized void cut() {
        List.copyOf(links).forEach(Link::close);
    }

    /** Closes the open links, and each new one at once, until {@link #resume}. */
    public synchronized void refuse() {
        enter(Mode.REFUSE);
        cut();
    }

    /**
     * Discards bytes both ways and closes nothing, as a dead router does. Links that are open now, or are opened before
     * {@link #resume}, stay deaf for good, and neither end learns when the other closes.
     */
    public synchronized void swallow() {
        enter(Mode.SWALLOW);
        links.forEach(link -> link.deaf = true);
    }

    /** Holds bytes both ways, losing none, until {@link #resume}. */
    public synchronized void stall() {
        enter(Mode.STALL);
    }

    /** Ends {@link #refuse}, {@link #swallow}, {@link #stall} or {@link #holdReplyWith}. */
    public synchronized void resume() {
        held = null;
        enter(Mode.FORWARD);
    }

    /** Once: passes this many more bytes downstream, over all links, and cuts the link that carries the last. */
    public synchronized void cutAfter(long bytes) {
        bytesUntilCut = bytes;
    }

    /** Once: delivers the next request on any link, drops its reply and cuts that link. */
    public void dropNextReply() {
        dropReplyTo("");
    }

    /**
     * Once: delivers the next request that holds this ASCII text, such as "EXEC". From then on the client gets nothing,
     * and its link is cut when the server next speaks. The server still receives all that had been passed on to it.
     */
    public synchronized void dropReplyTo(String text) {
        requestToLeaveUnanswered = text;
    }

    /** Once: holds back the next short reply with this ASCII text, until {@link #resume}. Other links flow on. */
    public synchronized void holdReplyWith(String text) {
        replyToHold = text;
    }

    public synchronized boolean isHoldingReply() {
        return held != null;
    }

    /** Sends new links to another loopback port, and cuts the open ones. */
    public synchronized void retarget(int port) {
        targetPort = port;
        cut();
    }

    /** How often {@link #cutAfter} and {@link #dropReplyTo} have struck. */
    public synchronized int triggeredCuts() {
        return triggeredCuts;
    }

    /** How many connections clients have made, refused ones included. */
    public synchronized int acceptedLinks() {
        return acceptedLinks;
    }

    public synchronized int openLinks() {
        return links.size();
    }

    public synchronized long downstreamBytes() {
        return downstreamBytes;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private synchronized void enter(Mode next) {
        mode = next;
        notifyAll();
    }

    private void acceptLinks() {
        while (!listener.isClosed()) {
            try {
                open(listener.accept());
            } catch (IOException closedOrUnreachable) {
                // The client sees its connection close, as it would behind a real proxy.
            }
        }
    }

    private synchronized void open(Socket client) throws IOException {
        acceptedLinks++;
        if (mode == Mode.REFUSE) {
            client.close();
            return;
        }
        try {
            client.setTcpNoDelay(true);
            Link link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), targetPort));
            link.server.setTcpNoDelay(true);
            link.deaf = mode == Mode.SWALLOW;
            links.add(link);
            background(() -> link.pump(link.client, link.server));
            background(() -> link.pump(link.server, link.client));
        } catch (IOException e) {
            client.close();
            throw e;
        }
    }

    private final class Link {
        final Socket client;
        final Socket server;
        boolean deaf;
        private boolean dropsReplies;
        private boolean ending;
        private String requestTail = "";

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void pump(Socket from, Socket to) {
            byte[] buffer = new byte[64 * 1024];
            try {
                for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                    int passed = from == client ? admitRequest(buffer, read) : admitReply(buffer, read);
                    if (passed > 0) {
                        to.getOutputStream().write(buffer, 0, passed);
                    }
                    if (from == server && ending) {
                        endGently();
                    }
                }
                awaitFlow();
            } catch (IOException | InterruptedException ended) {
                // Either end may vanish at any time; that is what this class is for.
            } finally {
                ended(from);
            }
        }

        private int admitRequest(byte[] bytes, int length) throws InterruptedException {
            synchronized (FaultProxy.this) {
                awaitFlow();
                String wanted = requestToLeaveUnanswered;
                if (wanted != null && !deaf) {
                    String seen = requestTail + new String(bytes, 0, length, ISO_8859_1);
                    requestTail = seen.substring(Math.max(0, seen.length() - wanted.length()));
                    if (seen.contains(wanted)) {
                        requestToLeaveUnanswered = null;
                        requestTail = "";
                        dropsReplies = true;
                    }
                }
                return deaf ? 0 : length;
            }
        }

        private int admitReply(byte[] bytes, int length) throws InterruptedException {
            synchronized (FaultProxy.this) {
                if (replyToHold != null && new String(bytes, 0, length, ISO_8859_1).contains(replyToHold)) {
                    replyToHold = null;
                    held = this;
                }
                awaitFlow();
                if (deaf || ending) {
                    return 0;
                }
                int passed = dropsReplies ? 0 : (int) Math.min(length, bytesUntilCut);
                downstreamBytes += passed;
                if (dropsReplies) {
                    ending = true;
                } else if (bytesUntilCut != NEVER) {
                    bytesUntilCut -= passed;
                    ending = bytesUntilCut == 0;
                    bytesUntilCut = ending ? NEVER : bytesUntilCut;
                }
                triggeredCuts += ending ? 1 : 0;
                return passed;
            }
        }

        /** A plain close could reset the connection, and so discard bytes that were meant to arrive. */
        private void endGently() throws IOException {
            if (!client.isOutputShutdown()) {
                client.shutdownOutput();
            }
        }

        private void awaitFlow() throws InterruptedException {
            synchronized (FaultProxy.this) {
                while ((mode == Mode.STALL || held == this) && links.contains(this)) {
                    FaultProxy.this.wait();
                }
            }
        }

        private void ended(Socket end) {
            synchronized (FaultProxy.this) {
                if (deaf) {
                    closeQuietly(end);
                } else if (end == client && dropsReplies && halfClose(server)) {
                    // The server reads the request to its end and closes, which ends the other pump.
                    closeQuietly(client);
                } else {
                    close();
                }
                if (client.isClosed() && server.isClosed()) {
                    links.remove(this);
                }
            }
        }

        private boolean halfClose(Socket socket) {
            try {
                socket.shutdownOutput();
                return true;
            } catch (IOException alreadyClosed) {
                return false;
            }
        }

        void close() {
            synchronized (FaultProxy.this) {
                closeQuietly(client);
                closeQuietly(server);
                links.remove(this);
                FaultProxy.this.notifyAll();
            }
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Closed is all that was wanted.
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
