package dev.instep.app.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Router} on Netty. No thread waits for an answer, so many requests share a round trip to Redis. */
final class Server extends ChannelInitializer<SocketChannel> implements AutoCloseable {
    static final int MAX_CONNECTIONS = 1024;
    /** Enough for the longest key with every byte escaped. */
    static final int MAX_LINE_BYTES = 32 << 10;

    static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int IDLE_SECONDS = 60;
    private static final int MAX_THREADS = 4;

    private final Router router;
    private final @Nullable ServerCertificate certificate;
    private final AtomicInteger connections = new AtomicInteger();
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() / 2)),
            new DefaultThreadFactory("http", true),
            NioIoHandler.newFactory());

    Server(Router router, @Nullable ServerCertificate certificate) {
        this.router = router;
        this.certificate = certificate;
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }

    /** Takes over a socket that is already bound. */
    void acceptFrom(ServerSocketChannel socket) {
        ChannelFactory<ServerChannel> bound = () -> new NioServerSocketChannel(socket);
        var unused = new ServerBootstrap()
                .group(loops)
                .channelFactory(bound)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(this)
                .register()
                .syncUninterruptibly();
    }

    @Override
    protected void initChannel(SocketChannel channel) {
        boolean admitted = connections.incrementAndGet() <= MAX_CONNECTIONS;
        var unused = channel.closeFuture().addListener(closed -> connections.decrementAndGet());
        ChannelPipeline pipeline = channel.pipeline();
        if (certificate != null) {
            pipeline.addLast(certificate.context.newHandler(channel.alloc()));
        }
        pipeline.addLast(
                new HttpRequestDecoder(new HttpDecoderConfig()
                        .setMaxInitialLineLength(MAX_LINE_BYTES)
                        .setMaxHeaderSize(MAX_HEADER_BYTES)),
                new HttpResponseEncoder(),
                // Behind the decoder, so that a request that trickles in counts as silence.
                new IdleStateHandler(0, 0, admitted ? IDLE_SECONDS : 1),
                new Connection(router, admitted));
    }

    @Override
    public void close() {
        var unused = loops.shutdownGracefully(0, 1, SECONDS);
    }
}
