package dev.instep.transport.kafka.target;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.target.Outlet;
import dev.instep.transport.kafka.target.broker.TargetBrokers;
import dev.instep.transport.kafka.target.broker.Topic;
import dev.instep.transport.kafka.target.state.Saved;
import dev.instep.transport.kafka.target.state.StateTopic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** The views' topics: checks and creates them, and notices when one is no longer the one that was written to. */
final class Routes {
    private final TargetBrokers brokers;
    private final Options options;
    private final String pipeline;
    private final StateTopic state;
    private final Supplier<Saved> saved;
    private final Map<String, Route> routes = new HashMap<>();

    Routes(TargetBrokers brokers, Options options, String pipeline, StateTopic state, Supplier<Saved> saved) {
        this.brokers = brokers;
        this.options = options;
        this.pipeline = pipeline;
        this.state = state;
        this.saved = saved;
    }

    List<Problem> check(Outlet outlet) {
        String name = outlet.name();
        if (!Options.TOPIC_NAME.matcher(name).matches() || name.startsWith(options.statePrefix())) {
            return List.of(Problem.error(
                    "View '" + name + "': its name cannot be its topic's.",
                    "Use up to 249 ASCII letters, digits, '.', '_' and '-', and do not start with '"
                            + options.statePrefix() + "'."));
        }
        List<Problem> problems = new ArrayList<>();
        Outlet.Operation operation = outlet.operation();
        if (operation != null
                && outlet.fields().stream().anyMatch(field -> field.name().equals(operation.field()))) {
            problems.add(Problem.error(
                    "View '" + name + "': its operation's field '" + operation.field()
                            + "' is also one of its columns.",
                    "Rename either."));
        }
        if (operation != null
                && operation.load() == null
                && (operation.insert() != null || operation.update() != null)) {
            problems.add(Problem.warning(
                    "View '" + name
                            + "': its 'operation' names no 'load', so rows that are inserted or updated while the source's log is lost will not be sent.",
                    "Name one, if consumers may also get the rows that the table has now."));
        }
        try {
            Optional<Topic> topic = brokers.describe(name);
            topic.flatMap(found -> lostCompaction(bind(outlet, found), found)).ifPresent(problems::add);
            topic.filter(found -> !isPinned(found) && !bind(outlet, found).isSelfDescribing() && hasRecords(found))
                    .ifPresent(
                            found -> problems.add(
                                    Problem.warning(
                                            "View '" + name
                                                    + "': its topic has records, but cannot tell which rows its consumers hold. Every row will be sent again, and no delete for one that is already gone.",
                                            "Let the topic's earlier producer catch up, and hold deletes back from then until Instep follows.")));
            problems.addAll(
                    topic
                            .map(this::unusedPartitions)
                            .orElseGet(() -> brokers.whyNotCreatable(options.topic(name)))
                            .stream()
                            .toList());
        } catch (RefusedException e) {
            problems.addAll(e.problems());
        }
        return problems;
    }

    private Optional<Problem> unusedPartitions(Topic topic) {
        int used = pin(topic).partitions();
        return used == topic.partitionCount()
                ? Optional.empty()
                : Optional.of(Problem.warning(
                        "View '" + topic.name() + "': its topic has grown from " + used + " to "
                                + topic.partitionCount()
                                + " partitions. The new ones stay empty, since moving a key would break its order.",
                        "To use more partitions, write to a new topic."));
    }

    /** Once retention removes records, a repair could neither find the rows to delete nor tell which were sent. */
    private Optional<Problem> lostCompaction(Route route, Topic now) {
        return now.compacted() || !route.isSelfDescribing()
                ? Optional.empty()
                : Optional.of(
                        Problem.error(
                                "View '" + now.name()
                                        + "': its topic no longer has cleanup.policy=compact alone, and it is the only record of what was sent.",
                                "Run: kafka-configs.sh " + brokers.toolOption() + " --alter --topic " + now.name()
                                        + " --add-config cleanup.policy=compact; or write to a new topic that has the other policy from the start."));
    }

    private boolean hasRecords(Topic topic) {
        return brokers.ends(topic.partitions(), IsolationLevel.READ_UNCOMMITTED).values().stream()
                .anyMatch(end -> end > 0);
    }

    private boolean isPinned(Topic topic) {
        Saved.Pin pin = saved.get().topics().get(topic.name());
        return pin != null && pin.id().equals(topic.id());
    }

    private Saved.Pin pin(Topic topic) {
        return isPinned(topic)
                ? requireNonNull(saved.get().topics().get(topic.name()))
                : new Saved.Pin(topic.id(), topic.partitionCount(), topic.compacted());
    }

    /** Creates the topics that are absent, and gives the names of those that are not the ones last written to. */
    Set<String> prepare(List<Outlet> outlets) {
        routes.clear();
        Set<String> replaced = new TreeSet<>();
        for (Outlet outlet : outlets) {
            Route route = bind(outlet, brokers.ensure(options.topic(outlet.name())));
            routes.put(outlet.name(), route);
            if (!route.pin().equals(saved.get().topics().getOrDefault(outlet.name(), route.pin()))) {
                replaced.add(outlet.name());
            }
        }
        return replaced;
    }

    /** Null while the view has no topic. */
    @SuppressWarnings("ReferenceEquality") // Each compilation of the file makes its own outlets.
    @Nullable
    Route of(Outlet outlet) {
        Route route = routes.get(outlet.name());
        if (route == null || route.outlet() != outlet) {
            route = brokers.describe(outlet.name())
                    .map(topic -> bind(outlet, topic))
                    .orElse(null);
            if (route != null) {
                routes.put(outlet.name(), route);
            }
        }
        return route;
    }

    /** The route that {@link #of} last gave, without asking the brokers. */
    @Nullable
    Route known(Outlet outlet) {
        return routes.get(outlet.name());
    }

    private Route bind(Outlet outlet, Topic topic) {
        return new Route(outlet, topic, pin(topic), pipeline, brokers, state.sent());
    }

    Map<String, Saved.Pin> pins() {
        Map<String, Saved.Pin> pins = new HashMap<>();
        routes.forEach((name, route) -> pins.put(name, route.pin()));
        return pins;
    }

    /** Refuses to compare with a topic that may have let records go. */
    void requireComparable(Route route) {
        String name = route.topic().name();
        Topic now = brokers.describe(name)
                .filter(topic -> topic.id().equals(route.topic().id()))
                .orElseThrow(() -> new UnavailableException("The topic '" + name + "' was deleted."));
        RefusedException.throwIfFatal(lostCompaction(route, now).stream().toList());
    }
}
