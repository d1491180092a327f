package dev.instep.source.mongodb.server;

import com.mongodb.ServerAddress;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import com.mongodb.selector.ServerSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps to one {@code mongos} while it answers, since a cursor lives on the router that opened it. */
final class OneRouter implements ServerSelector {
    private @Nullable ServerAddress chosen;

    @Override
    public synchronized List<ServerDescription> select(ClusterDescription cluster) {
        List<ServerDescription> routers = cluster.getServerDescriptions().stream()
                .filter(ServerDescription::isShardRouter)
                .toList();
        if (routers.isEmpty()) {
            return cluster.getServerDescriptions();
        }
        ServerDescription router = routers.stream()
                .filter(each -> each.getAddress().equals(chosen))
                .findFirst()
                .orElse(routers.get(0));
        chosen = router.getAddress();
        return List.of(router);
    }
}
