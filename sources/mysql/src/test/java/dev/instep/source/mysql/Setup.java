package dev.instep.source.mysql;

import dev.instep.kit.MySqlServer;
import dev.instep.kit.MySqlServer.Flavour;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.SourceProvider;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** The servers that tests share. */
enum Setup {
    MYSQL_80(Flavour.MYSQL_80),
    MYSQL_84(Flavour.MYSQL_84),
    MYSQL_9(Flavour.MYSQL_9),
    MARIADB(Flavour.MARIADB),
    MYSQL_84_GTID(Flavour.MYSQL_84);

    static final String[] GTID = {"--gtid-mode=ON", "--enforce-gtid-consistency=ON"};

    private static MySqlServer withGtids;

    final Flavour flavour;

    Setup(Flavour flavour) {
        this.flavour = flavour;
    }

    MySqlServer server() {
        return this == MYSQL_84_GTID ? withGtids() : MySqlServer.shared(flavour);
    }

    private static synchronized MySqlServer withGtids() {
        if (withGtids == null) {
            withGtids = MySqlServer.start(Flavour.MYSQL_84, GTID);
        }
        return withGtids;
    }

    static Source open(String url) {
        Endpoint endpoint = Endpoint.parse(url, Path.of("."));
        return ServiceLoader.load(SourceProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.schemes().contains(endpoint.scheme()))
                .findFirst()
                .orElseThrow()
                .open(endpoint, "test");
    }
}
