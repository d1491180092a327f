package dev.instep.source.postgres;

import dev.instep.source.postgres.server.Address;
import dev.instep.source.postgres.server.Server;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.SourceProvider;
import java.util.List;

/** Opens {@code postgres://} and {@code postgresql://}. */
public final class PostgresProvider implements SourceProvider {
    @Override
    public List<String> schemes() {
        return List.of("postgres", "postgresql");
    }

    @Override
    public Source open(Endpoint endpoint, String pipeline) {
        return new PostgresSource(Server.open(Address.of(endpoint)), pipeline);
    }
}
