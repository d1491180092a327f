package dev.instep.target.redis.topology;

import dev.instep.spi.Endpoint.Host;
import dev.instep.spi.UnavailableException;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.Link;
import dev.instep.target.redis.wire.RedisUrl;
import dev.instep.target.redis.wire.Replies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Redis Cluster: its slot map, and one connection to each node that has been needed. */
public final class Cluster implements Topology {
    private final RedisUrl url;
    private final Map<Host, Link> links = new HashMap<>();
    private Consumer<Link> onConnect = link -> {};
    private SlotMap slots;

    private Cluster(RedisUrl url, SlotMap slots) {
        this.url = url;
        this.slots = slots;
    }

    /** Learns the slots from the first of the URL's nodes that answers. That may be a replica, so it is not kept. */
    public static Cluster connect(RedisUrl url) {
        UnavailableException failure = null;
        for (Host host : url.hosts()) {
            try (Link seed = Link.open(host, url.server())) {
                return new Cluster(url, SlotMap.read(seed));
            } catch (UnavailableException e) {
                failure = e;
            }
        }
        throw Objects.requireNonNull(failure);
    }

    @Override
    public boolean sharded() {
        return true;
    }

    @Override
    public List<@Nullable Object> run(Commands commands) {
        return start(commands).finish();
    }

    /** Sends the commands. Nothing else may be sent until the exchange is finished. */
    public Exchange start(Commands commands) {
        return new Exchange(this, commands);
    }

    @Override
    public List<Link> primaries() {
        return refresh().primaries(informant()).stream().map(this::link).toList();
    }

    @Override
    public String placement() {
        StringBuilder placement = new StringBuilder();
        for (Link primary : primaries()) {
            // Keys of a slot that is being moved arrive by this command, with no change to the slot map.
            String arrivals = Replies.info(primary.call("INFO", "commandstats")).get("cmdstat_restore-asking");
            // The epoch shows a slot that was moved whole, and then moved back.
            String epoch = Replies.info(primary.call("CLUSTER", "INFO")).get("cluster_my_epoch");
            placement.append(
                    primary.host() + " " + SlotMap.read(primary).layout() + " " + epoch + " " + arrivals + "\n");
        }
        return placement.toString();
    }

    public SlotMap slots() {
        return slots;
    }

    public SlotMap refresh() {
        return refreshFrom(informant());
    }

    /** The connections that are open now. */
    public List<Link> links() {
        return List.copyOf(links.values());
    }

    /** Sets what is done with each new connection before it is used. That may run commands on the cluster. */
    public void onConnect(Consumer<Link> action) {
        onConnect = action;
    }

    public int timeoutMs() {
        return url.server().timeoutMs();
    }

    @Override
    public void close() {
        links.values().forEach(Link::close);
        onConnect = link -> {
            link.close();
            throw new UnavailableException("The connections to the Redis cluster are closed.");
        };
    }

    SlotMap refreshFrom(Link node) {
        slots = SlotMap.read(node);
        return slots;
    }

    private Link informant() {
        return link(slots.owner(0));
    }

    Link link(Host host) {
        Link link = links.get(host);
        if (link == null) {
            link = Link.open(host, url.server());
            links.put(host, link);
            try {
                onConnect.accept(link);
            } catch (RuntimeException e) {
                links.remove(host);
                link.close();
                throw e;
            }
        }
        return link;
    }
}
