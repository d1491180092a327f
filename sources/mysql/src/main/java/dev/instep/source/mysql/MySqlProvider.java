package dev.instep.source.mysql;

import dev.instep.source.mysql.server.Address;
import dev.instep.source.mysql.server.Server;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.SourceProvider;
import java.util.List;

/** Opens {@code mysql://} and {@code mariadb://}. The server, not the scheme, says which of the two it is. */
public final class MySqlProvider implements SourceProvider {
    @Override
    public List<String> schemes() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public Source open(Endpoint endpoint, String pipeline) {
        return new MySqlSource(Server.open(Address.of(endpoint)));
    }
}
