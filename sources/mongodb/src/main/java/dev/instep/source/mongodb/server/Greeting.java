package dev.instep.source.mongodb.server;

import com.mongodb.connection.ServerDescription;
import com.mongodb.event.ServerDescriptionChangedEvent;
import com.mongodb.event.ServerListener;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import org.jspecify.annotations.Nullable;

/** What a server last said of itself. The driver passes over one that is not in the URL's replica set in silence. */
final class Greeting implements ServerListener {
    private volatile @Nullable ServerDescription latest;

    @Override
    public void serverDescriptionChanged(ServerDescriptionChangedEvent event) {
        if (event.getNewDescription().isOk()) {
            latest = event.getNewDescription();
        }
    }

    void refuseUnlessMemberOf(@Nullable String set, Endpoint endpoint) {
        ServerDescription server = latest;
        if (server == null || set == null) {
            return;
        }
        if (server.isStandAlone()) {
            throw Failures.standalone(endpoint);
        }
        String actual = server.getSetName();
        if (server.isShardRouter() || (actual != null && !actual.equals(set))) {
            throw new RefusedException(
                    endpoint + " is not in the replica set '" + set + "'.",
                    actual == null
                            ? "It is a router: remove replicaSet from the URL."
                            : "Write replicaSet=" + actual + ".");
        }
    }
}
