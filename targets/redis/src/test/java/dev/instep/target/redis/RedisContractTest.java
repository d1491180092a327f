package dev.instep.target.redis;

import dev.instep.kit.RedisServer;

class RedisContractTest extends SinglePrimaryContract {
    RedisContractTest() {
        super(RedisServer.start());
    }
}
