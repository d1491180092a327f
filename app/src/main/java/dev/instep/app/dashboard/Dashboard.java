package dev.instep.app.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.app.http.Access;
import dev.instep.app.http.Reply;
import dev.instep.app.http.Request;
import dev.instep.app.http.Route;
import dev.instep.app.http.Router;
import dev.instep.app.http.Routes;
import dev.instep.app.metrics.Metrics;
import dev.instep.app.output.Answer;
import dev.instep.app.run.Fleet;
import dev.instep.engine.read.ReadException;
import dev.instep.engine.status.PipelineStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the page asks of the server. Until a client connects, it only keeps the plots' points. Thread-safe. */
public final class Dashboard {
    static final String PATH = "/dashboard/";

    /** A little under a second, so that a caller who comes once a second is never too early. */
    private static final long SAMPLE_MS = 900;

    private static final int MAX_PLACEHOLDERS = 32;

    private final Fleet fleet;
    private final List<Trend> trends;
    private long sampledAtMs;

    private record State(long nowMs, List<Panel> pipelines) {}

    public Dashboard(Fleet fleet) {
        this.fleet = fleet;
        this.trends = fleet.specs().stream().map(unused -> new Trend()).toList();
    }

    /** To be called at least once a second, with the fleet's statuses. */
    public synchronized void note(List<PipelineStatus> statuses) {
        long nowMs = System.currentTimeMillis();
        if (Math.abs(nowMs - sampledAtMs) >= SAMPLE_MS) {
            sampledAtMs = nowMs;
            for (int i = 0; i < statuses.size(); i++) {
                trends.get(i).note(statuses.get(i), nowMs);
            }
        }
    }

    /** The API's routes, with the metrics and the page. */
    public Router router(Access access) {
        Metrics metrics = new Metrics(fleet);
        Stream<Route> data = Stream.of(
                Route.of("/metrics", metrics::scrape),
                Route.of(PATH + "state", this::state),
                new Route(PATH + "lookup", false, this::lookUp));
        Stream<Route> api = Routes.of(access, fleet).routes().stream();
        return new Router(
                access,
                metrics,
                Stream.concat(api, Stream.concat(data, Assets.routes())).toList());
    }

    private Reply state() {
        List<PipelineStatus> statuses = fleet.statuses();
        List<Panel> panels = IntStream.range(0, statuses.size())
                .mapToObj(i -> Panel.of(fleet.specs().get(i), statuses.get(i), trends.get(i)))
                .toList();
        return json(new State(System.currentTimeMillis(), panels));
    }

    /** The placeholders come as {@code 1=…&2=…}. In a path, a browser would resolve the value {@code ..} away. */
    private CompletableFuture<Reply> lookUp(Request request) {
        List<String> numbers = IntStream.rangeClosed(1, MAX_PLACEHOLDERS)
                .mapToObj(Integer::toString)
                .toList();
        Map<String, byte[]> given = request.parameters(
                Stream.concat(Stream.of("view"), numbers.stream()).toList());
        byte[] view = given.get("view");
        if (view == null) {
            throw ReadException.bad("'view' is missing. Ask for " + PATH + "lookup?view=VIEW&1=VALUE.");
        }
        List<byte[]> values = numbers.stream()
                .takeWhile(given::containsKey)
                .map(number -> requireNonNull(given.get(number)))
                .toList();
        return fleet.reads().inspect(new String(view, UTF_8), values).thenApply(Dashboard::json);
    }

    private static Reply json(Object record) {
        return Reply.ok(Reply.JSON, Answer.jsonOf(record));
    }
}
