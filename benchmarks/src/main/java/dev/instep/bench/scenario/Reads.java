package dev.instep.bench.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.bench.consumer.Instep;
import dev.instep.bench.consumer.Job;
import dev.instep.bench.database.Change;
import dev.instep.bench.workload.Following;
import dev.instep.bench.workload.Orders;
import dev.instep.kit.ChildProcess;
import dev.instep.kit.Folders;
import dev.instep.kit.KitException;
import dev.instep.kit.Ports;
import dev.instep.kit.Programs;
import dev.instep.kit.RedisServer;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The read API under {@code wrk}, beside {@code redis-benchmark}'s unpipelined GET with as many connections. */
public final class Reads {
    static final String REDIS = "GET from Redis";
    static final String ROWS = "row";
    static final String SMALL = "page of a set of 200";
    static final String LARGE = "page of a large set";
    private static final String CONNECTIONS = "50";
    private static final int MOST_ROWS = 100_000;
    private static final int ROWS_TO_A_STATEMENT = 5000;
    /** Requests are formatted beforehand, so that wrk takes little CPU from the server. */
    private static final String RANDOM_ROWS = """
            local requests, at = {}, 0
            function init()
              for i = 1, 50000 do requests[i] = wrk.format("GET", "/v1/views/order/" .. math.random(%d)) end
            end
            function request()
              at = at %% #requests + 1
              return requests[at]
            end
            """;

    private final Rig rig;
    private final Instep instep;
    private final int seconds;

    public Reads(Rig rig, Instep instep, int seconds) {
        this.rig = rig;
        this.instep = instep;
        this.seconds = seconds;
    }

    public void run() {
        rows();
        pages();
    }

    private void rows() {
        int rows = Math.min(MOST_ROWS, rig.size());
        Path script = Folders.temporary("bench").resolve("rows.lua");
        KitException.attempt("write " + script, () -> Files.writeString(script, RANDOM_ROWS.formatted(rows - 1)));
        try (Job job = rig.newJob(new Orders())) {
            job.workload().fill(job.database(), rows);
            try (ChildProcess run = load(job)) {
                String url = urlOf(run) + "/v1/views/order/1";
                String stored = rig.redis().call(client -> client.get("order:1"));
                expect(url, "{\"data\":" + stored + ",\"from\":\"redis\"}");
                wrk(run, url, "--script", script.toString());
                for (int repeat = 0; repeat < rig.repeats(); repeat++) {
                    Report.Served served = wrk(run, url, "--script", script.toString());
                    // It takes a count and no duration; this makes the two runs about as long.
                    rig.report().add(REDIS, redisBenchmark(run, 2 * served.requests(), rows, stored.length()));
                    rig.report().add(ROWS, served);
                }
            }
        }
    }

    private void pages() {
        try (Job job = rig.newJob(new Following())) {
            Rig.timed("Filling a set of " + rig.size(), () -> follow(job, 1, rig.size()));
            follow(job, 2, 200);
            try (ChildProcess run = load(job)) {
                String sets = urlOf(run) + "/v1/views/followings/";
                String next = find("\"next\":\"([^\"]+)\"", expect(sets + "1", "\"total\":" + rig.size() + ","));
                String large = sets + "1?cursor=" + next;
                expect(large, "\"from\":\"redis\"");
                expect(sets + "2", "\"total\":200,");
                wrk(run, large);
                wrk(run, sets + "2");
                for (int repeat = 0; repeat < rig.repeats(); repeat++) {
                    rig.report().add(SMALL, wrk(run, sets + "2"));
                    rig.report().add(LARGE, wrk(run, large));
                }
            }
        }
    }

    private static void follow(Job job, long follower, int count) {
        for (long first = 1; first <= count; first += ROWS_TO_A_STATEMENT) {
            job.database()
                    .fill(Change.insert(LongStream.range(first, Math.min(count + 1L, first + ROWS_TO_A_STATEMENT))
                            .mapToObj(followee -> List.<Object>of(follower, followee))
                            .toList()));
        }
    }

    private ChildProcess load(Job job) {
        rig.redis().flush();
        ChildProcess run = instep.load(job).orElseThrow().start();
        expect(urlOf(run) + "/v1/wait?timeout=900", "\"ok\":true");
        rig.settle();
        return run;
    }

    private Report.Served wrk(ChildProcess run, String url, String... options) {
        List<String> command =
                new ArrayList<>(List.of("wrk", "-t1", "-c" + CONNECTIONS, "-d" + seconds + "s", "--timeout", "10s"));
        command.addAll(List.of(options));
        command.add(url);
        Usage start = Usage.of(run.handle(), rig);
        String output = Programs.run(new ProcessBuilder(command));
        Usage used = Usage.of(run.handle(), rig).since(start);
        if (output.contains("Non-2xx") || output.contains("Socket errors") || output.contains(" 0 requests in")) {
            throw new KitException("Some reads failed:\n" + output);
        }
        return new Report.Served(
                Double.parseDouble(find("Requests/sec:\\s*(\\S+)", output)),
                Long.parseLong(find("(\\d+) requests in", output)),
                used,
                Usage.peakMegabytes(run.handle()));
    }

    /** Its keys are as many as the rows, and its values as long. */
    private Report.Served redisBenchmark(ChildProcess run, long requests, int keys, int valueBytes) {
        List<String> options = List.of(
                "-h",
                Ports.HOST,
                "-p",
                "" + rig.redis().port(),
                "-c",
                CONNECTIONS,
                "-r",
                "" + keys,
                "-d",
                "" + valueBytes,
                "--csv");
        redisBenchmark(options, "-t", "set", "-P", "100", "-n", "" + 5 * keys);
        Usage start = Usage.of(run.handle(), rig);
        String output = redisBenchmark(options, "-t", "get", "-n", "" + requests);
        Usage used = Usage.of(run.handle(), rig).since(start);
        return new Report.Served(Double.parseDouble(find("\"GET\",\"([^\"]+)\"", output)), requests, used, Double.NaN);
    }

    private static String redisBenchmark(List<String> options, String... more) {
        List<String> arguments =
                Stream.concat(options.stream(), Stream.of(more)).toList();
        return Programs.run(RedisServer.Flavour.REDIS.serverPackage().locate().command("redis-benchmark", arguments));
    }

    private static String urlOf(ChildProcess run) {
        return find("Listening on (\\S+)", run.awaitLine("Listening on"));
    }

    private static String expect(String url, String text) {
        String body = KitException.attempt("read " + url, () -> {
            try (InputStream in = URI.create(url).toURL().openStream()) {
                return new String(in.readAllBytes(), UTF_8);
            }
        });
        if (!body.contains(text)) {
            throw new KitException(url + " gave " + body + " in place of " + text);
        }
        return body;
    }

    private static String find(String pattern, String text) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        if (!found.find()) {
            throw new KitException("No match for " + pattern + " in:\n" + text);
        }
        return found.group(1);
    }
}
