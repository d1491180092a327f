package dev.instep.acceptance.topics;

import dev.instep.acceptance.harness.Cache;
import dev.instep.acceptance.harness.Oracle;
import dev.instep.acceptance.harness.Result;
import dev.instep.app.file.PipelineFile;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.kit.Folders;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.KafkaServer;
import dev.instep.kit.KitException;
import dev.instep.kit.Ports;
import dev.instep.kit.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import redis.clients.jedis.Jedis;

/** A file whose source is a broker, the shared one as a rule, its topics, and the processes that run it. */
final class Site implements AutoCloseable {
    static final KafkaServer KAFKA = KafkaServer.shared();

    private static final AtomicInteger SITES = new AtomicInteger();

    /** Starts the name of each of its topics, and stands for {@code $} in the file. */
    final String prefix = "site" + SITES.incrementAndGet();

    final KafkaProducer<String, String> producer;
    private final KafkaServer kafka;
    private final Cache cache;
    private final Path file = Folders.temporary("topics").resolve("instep.yaml");
    private final List<InstepProcess> runs = new ArrayList<>();

    Site(Cache cache) {
        this(KAFKA, cache);
    }

    Site(KafkaServer kafka, Cache cache) {
        this.kafka = kafka;
        this.cache = cache;
        this.producer = kafka.producer();
    }

    String topic(String name, int partitions) {
        kafka.createTopic(prefix + "." + name, partitions, Map.of());
        return prefix + "." + name;
    }

    /** Writes a record, whose JSON may have ' for ". Without a partition, the key decides. */
    @SuppressWarnings("FutureReturnValueIgnored") // A record that is lost fails the comparison.
    void send(String topic, Integer partition, String key, String value) {
        producer.send(new ProducerRecord<>(topic, partition, json(key), json(value)));
    }

    static String json(String text) {
        return text == null ? null : text.replace('\'', '"');
    }

    /** Writes the file, with the source and the target added to each pipeline. */
    void file(String... pipelines) {
        producer.flush();
        String text = Stream.of(pipelines)
                .map(each -> "source: " + kafka.url() + "\ntarget: " + cache.url() + "\n" + each.replace("$", prefix))
                .collect(Collectors.joining("\n---\n"));
        KitException.perform("write the file", () -> Files.writeString(file, text));
    }

    PipelineSpec spec() {
        return PipelineFile.read(file, Map.of()).get(0);
    }

    InstepProcess run() {
        InstepProcess run = InstepProcess.start("run", file.toString(), "--listen", Ports.HOST + ":" + Ports.free());
        runs.add(run);
        return run;
    }

    Result instep(String command, String... options) {
        producer.flush();
        InstepProcess ended = InstepProcess.run(Stream.concat(Stream.of(command, file.toString()), Stream.of(options))
                .toArray(String[]::new));
        return new Result(ended.awaitExit(), ended.stdout(), ended.stderr());
    }

    Result once() {
        return instep("run", "--once", "--listen", Ports.HOST + ":" + Ports.free());
    }

    Map<String, Object> contents() {
        return cache.contents();
    }

    /** The status that the lease holder has stored. */
    String status() {
        for (Jedis connection : cache.connections().get()) {
            try (connection) {
                if (!connection.keys("instep:{instep}:state").isEmpty()) {
                    return String.valueOf(connection.hget("instep:{instep}:state", "status"));
                }
            }
        }
        return "";
    }

    void await(String what, BooleanSupplier condition) {
        producer.flush();
        Wait.until(() -> what + ". " + status() + runs, Wait.LIMIT, condition);
    }

    void awaitContents(Map<String, ?> expected) {
        producer.flush();
        Wait.until(
                () -> "the right keys: " + Oracle.differences(new TreeMap<>(expected), contents()) + runs,
                Wait.LIMIT,
                () -> contents().equals(expected));
    }

    @Override
    public void close() {
        runs.forEach(InstepProcess::close);
        producer.close();
    }
}
