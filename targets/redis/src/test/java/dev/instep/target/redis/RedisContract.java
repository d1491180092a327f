package dev.instep.target.redis;

import dev.instep.contracts.target.OtherTypeCases;
import dev.instep.contracts.target.TargetContract;
import dev.instep.spi.target.Target;

/** The contract, run as the user with the least rights that the docs give. */
abstract class RedisContract extends TargetContract implements OtherTypeCases {
    abstract String url();

    @Override
    protected Target connect(String pipeline) {
        return Targets.connect(LeastAcl.logIn(url()), pipeline);
    }
}
