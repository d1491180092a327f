package dev.instep.target.sql;

import dev.instep.spi.Context;
import dev.instep.spi.Endpoint;
import dev.instep.spi.target.ConsumerRow;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.TargetProvider;
import dev.instep.spi.target.Traits;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Product;
import dev.instep.target.sql.state.MirroredRow;
import java.util.List;

/** Opens MySQL, MariaDB and PostgreSQL as targets. */
public final class SqlProvider implements TargetProvider {
    private static final long HEARTBEAT_MS = 1000;

    /**
     * In the source's own database each commit moves the log, and storing that would move it again. So progress without
     * changes waits for the heartbeat, which comes first.
     */
    private static final Traits TRAITS =
            new Traits(Traits.Holds.TABLES, 10_000, 4 << 20, HEARTBEAT_MS, 2 * HEARTBEAT_MS, 4000, 60_000);

    @Override
    public List<String> schemes() {
        return List.of("mysql", "postgres", "mariadb", "postgresql");
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    /** Without a context it holds bookkeeping and state, and cannot read a view's table. */
    @Override
    public Target open(Endpoint endpoint, String pipeline) {
        return new SqlTarget(Database.open(endpoint), pipeline, Product.OTHER, () -> {
            throw new IllegalStateException("Opened without a context");
        });
    }

    @Override
    public Target open(Endpoint endpoint, String pipeline, Context context) {
        return new SqlTarget(
                Database.open(endpoint), pipeline, Product.of(context.source()), () -> context.openSource(endpoint));
    }

    @Override
    public ConsumerRow openConsumerRow(Endpoint endpoint, String pipeline) {
        return new MirroredRow(Database.open(endpoint), pipeline);
    }
}
