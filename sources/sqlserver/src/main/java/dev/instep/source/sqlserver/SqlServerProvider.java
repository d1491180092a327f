package dev.instep.source.sqlserver;

import dev.instep.source.sqlserver.server.Address;
import dev.instep.source.sqlserver.server.Server;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.SourceProvider;
import java.util.List;

/** Opens {@code sqlserver://}. */
public final class SqlServerProvider implements SourceProvider {
    @Override
    public List<String> schemes() {
        return List.of("sqlserver");
    }

    @Override
    public Source open(Endpoint endpoint, String pipeline) {
        return new SqlServerSource(Server.open(Address.of(endpoint)));
    }
}
