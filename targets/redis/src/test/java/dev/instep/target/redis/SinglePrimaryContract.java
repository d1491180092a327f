package dev.instep.target.redis;

import static dev.instep.contracts.target.Samples.bytes;

import dev.instep.kit.RedisServer;
import dev.instep.spi.target.Space;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SinglePrimaryContract extends RedisContract {
    @AutoClose
    final RedisServer server;

    SinglePrimaryContract(RedisServer server) {
        this.server = server;
        LeastAcl.grant(server, false);
    }

    @Override
    String url() {
        return server.url() + "/3";
    }

    @Override
    public void plantOtherType(Space view, byte[] key) {
        server.call(client -> client.select(3) + client.rpush(key, bytes("foreign")));
    }

    @Override
    public void flush() {
        server.flush();
    }
}
