package dev.instep.bench.consumer;

import dev.instep.bench.database.Database;
import dev.instep.bench.workload.Workload;
import dev.instep.kit.RedisServer;

/** What a consumer is asked to do: carry this workload from this database to this Redis. */
public record Job(Workload workload, Database database, RedisServer redis) implements AutoCloseable {
    @Override
    public void close() {
        database.close();
    }
}
