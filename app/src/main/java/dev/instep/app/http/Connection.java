package dev.instep.app.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.util.AsciiString;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One client's requests, answered one at a time and in order. The next starts when the last answer has left, so a
 * client that does not read holds one answer and no more. Runs on the connection's event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty's futures: whatever fails closes the connection.
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    // No header holds anything that a client sent.
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);
    private static final AsciiString TYPE_OPTIONS = AsciiString.cached("x-content-type-options");
    private static final AsciiString NO_SNIFF = AsciiString.cached("nosniff");
    private static final AsciiString RESOURCE_POLICY = AsciiString.cached("cross-origin-resource-policy");
    private static final AsciiString SAME_ORIGIN = AsciiString.cached("same-origin");

    private final Router router;
    private final boolean admitted;
    private final Queue<HttpRequest> queued = new ArrayDeque<>(1);
    private State state = State.IDLE;
    private boolean inputEnded;

    private enum State {
        IDLE,
        ANSWERING,
        WRITING
    }

    Connection(Router router, boolean admitted) {
        this.router = router;
        this.admitted = admitted;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest request) {
            queued.add(request);
            if (state == State.IDLE) {
                next(context);
            } else {
                context.channel().config().setAutoRead(false);
            }
        }
    }

    private void next(ChannelHandlerContext context) {
        HttpRequest request = queued.poll();
        if (request == null) {
            state = State.IDLE;
            if (inputEnded) {
                context.close();
            } else {
                context.channel().config().setAutoRead(true);
            }
            return;
        }
        state = State.ANSWERING;
        Reply refusal = refusal(request);
        if (refusal != null) {
            send(context, request, refusal, false);
            return;
        }
        router.answer(request.method().name(), request.uri(), request.headers()::get)
                .thenAcceptAsync(
                        reply -> send(context, request, reply, admitted && HttpUtil.isKeepAlive(request)),
                        context.executor());
    }

    /** Why the connection ends with this request, if it does. */
    private @Nullable Reply refusal(HttpRequest request) {
        Throwable unreadable = request.decoderResult().cause();
        if (unreadable instanceof TooLongHttpLineException) {
            return Reply.problem(414, "too_large", "The URL is over " + (Server.MAX_LINE_BYTES >> 10) + " KB.");
        }
        if (unreadable instanceof TooLongHttpHeaderException) {
            return Reply.problem(431, "too_large", "The headers are over " + (Server.MAX_HEADER_BYTES >> 10) + " KB.");
        }
        if (unreadable != null) {
            return Reply.problem(
                    400, "bad_request", "The request is not valid HTTP/1.1. Percent-encode spaces in the URL.");
        }
        // A full server must not look dead to an orchestrator.
        if (!admitted && !request.uri().equals("/healthz") && !request.uri().equals("/readyz")) {
            return Reply.problem(
                    503, "unavailable", "The server has " + Server.MAX_CONNECTIONS + " connections already.");
        }
        if (HttpUtil.getContentLength(request, 0L) > 0
                || request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return request.method().equals(HttpMethod.GET)
                    ? Reply.problem(413, "too_large", "The request has a body. Leave it out.")
                    : Reply.problem(405, "method_not_allowed", "The API only reads. Use GET.");
        }
        return null;
    }

    private void send(ChannelHandlerContext context, HttpRequest request, Reply reply, boolean keepAlive) {
        HttpHeaders headers = HEADERS.newHeaders()
                .add(HttpHeaderNames.CONTENT_TYPE, reply.contentType())
                .addInt(HttpHeaderNames.CONTENT_LENGTH, reply.body().length)
                .add(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .add(TYPE_OPTIONS, NO_SNIFF)
                .add(RESOURCE_POLICY, SAME_ORIGIN);
        reply.headers().forEach(headers::set);
        if (keepAlive != request.protocolVersion().isKeepAliveDefault() || !keepAlive) {
            headers.add(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
        }
        state = State.WRITING;
        context.writeAndFlush(new DefaultFullHttpResponse(
                        HttpVersion.HTTP_1_1,
                        HttpResponseStatus.valueOf(reply.status()),
                        request.method().equals(HttpMethod.HEAD)
                                ? Unpooled.EMPTY_BUFFER
                                : Unpooled.wrappedBuffer(reply.body()),
                        headers,
                        EmptyHttpHeaders.INSTANCE))
                .addListener(written -> {
                    if (written.isSuccess() && keepAlive) {
                        next(context);
                    } else {
                        context.close();
                    }
                });
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        // A client may close its sending side and still want its answer.
        inputEnded |= event instanceof ChannelInputShutdownEvent;
        boolean silent = event instanceof IdleStateEvent && (state != State.ANSWERING || inputEnded);
        if (silent || (inputEnded && state == State.IDLE)) {
            context.close();
        }
    }

    /** A reset or a failed handshake is the client's business. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
