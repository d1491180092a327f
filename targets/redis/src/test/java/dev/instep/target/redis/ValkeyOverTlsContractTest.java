package dev.instep.target.redis;

import dev.instep.kit.Certificates;
import dev.instep.kit.Ports;
import dev.instep.kit.RedisServer;

class ValkeyOverTlsContractTest extends SinglePrimaryContract {
    private static final int TLS_PORT = Ports.free();

    ValkeyOverTlsContractTest() {
        super(RedisServer.start(
                RedisServer.Flavour.VALKEY, Certificates.shared().redisOptions(TLS_PORT)));
    }

    @Override
    String url() {
        return "rediss://localhost:" + TLS_PORT + "/3?tls_ca="
                + Certificates.shared().ca();
    }
}
