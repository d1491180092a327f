package dev.instep.acceptance.topics;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Cache;
import dev.instep.kit.KafkaServer;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.RedisServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.resps.StreamEntry;

/** What a pipeline from Kafka must know of the run before it. */
class ResumingTest {
    private static final String NAMES = "views: {name: {from: $.t, as: set, key: 'n:{id}', member: name}}";

    private final RedisServer redis = RedisServer.start();
    private Site site = new Site(Cache.of(redis));

    @AfterEach
    void stop() {
        site.close();
        redis.close();
    }

    private void flat(String topic, int id, String name) {
        site.send(topic, 0, "" + id, "{'id':" + id + ",'name':'" + name + "'}");
        site.producer.flush();
    }

    @Test
    void editingHowATopicIsReadRepairsItsViews() {
        String topic = site.topic("t", 1);
        flat(topic, 1, "a");
        flat(topic, 2, "gone");
        site.file("topics: {$.t: {format: flat, primary_key: [id]}}\n" + NAMES);
        site.once().exits(0, "has no 'delete_when'");

        site.file("topics: {$.t: {format: flat, primary_key: [id], delete_when: \"name = 'gone'\"}}\n" + NAMES);
        site.once().exits(0);

        assertThat(site.contents()).isEqualTo(Map.of("n:1", Set.of("a")));
    }

    @Test
    void aTombstoneDoesNotRepeatTheDeleteThatTheLastRunTook() {
        String topic = site.topic("t", 1);
        site.send(topic, 0, "{'id':1}", "{'op':'c','after':{'id':1}}");
        site.file("views: {all: {from: $.t, as: stream, key: all}}");
        site.once().exits(0);
        site.send(topic, 0, "{'id':1}", "{'op':'d','before':{'id':1}}");
        site.once().exits(0);

        site.send(topic, 0, "{'id':1}", null);
        site.send(topic, 0, "{'id':2}", "{'op':'c','after':{'id':2}}");
        site.once().exits(0);

        List<StreamEntry> entries = redis.call(client -> client.xrange("all", "-", "+"));
        assertThat(entries).extracting(entry -> entry.getFields().get("op")).containsExactly("delete", "insert");
    }

    @Test
    void aRecordFromBeforeAnAlterDoesNotUndoTheRepairThatAnEarlierRunMade() {
        try (MySqlDatabase shop =
                MySqlServer.shared(MySqlServer.Flavour.obtainable()).createDatabase()) {
            shop.execute("CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(9))", "INSERT INTO item VALUES (1, 'a')");
            String topic = site.topic("item", 1);
            site.file("origin: " + shop.url() + "\nviews: {item: {from: $.item, key: 'item:{id}'}}");
            site.once().exits(0);
            shop.execute("UPDATE item SET name = 'b '");
            long updatedAtMs = System.currentTimeMillis();
            // That drops the space, and logs no row.
            shop.execute("ALTER TABLE item MODIFY name CHAR(9)");
            site.once().exits(0);

            site.send(
                    topic,
                    0,
                    "{'id':1}",
                    "{'op':'u','source':{'ts_ms':" + updatedAtMs + "},'after':{'id':1,'name':'b '}}");
            site.once().exits(0);

            assertThat(site.contents())
                    .isEqualTo(Map.of(
                            "item:1", Site.json("{'id':1,'name':'" + shop.queryValue("SELECT name FROM item") + "'}")));
        }
    }

    @Test
    void aPartitionThatLostItsTailAndGrewAgainIsNotReadOnFromTheOldOffset() throws IOException {
        try (KafkaServer kafka = KafkaServer.start()) {
            site.close();
            site = new Site(kafka, Cache.of(redis));
            String topic = site.topic("t", 1);
            Path segment = kafka.folder().resolve("data/" + topic + "-0/" + "0".repeat(20) + ".log");
            flat(topic, 1, "a");
            long flushed = Files.size(segment);
            site.file("topics: {$.t: {format: flat, primary_key: [id]}}\n" + NAMES);
            site.once().exits(0);
            flat(topic, 2, "lost");
            site.once().exits(0);

            site.close();
            kafka.kill();
            try (FileChannel file = FileChannel.open(segment, WRITE)) {
                file.truncate(flushed);
            }
            kafka.restart();
            site = new Site(kafka, Cache.of(redis));
            flat(topic, 3, "in its place");
            flat(topic, 4, "behind it");
            String topics = "topics: {" + topic + ": {format: flat, primary_key: [id], partial: %s}}\n";
            String views = NAMES.replace("$.t", topic);

            site.file(topics.formatted(false) + views);
            assertThat(site.once().exits(2).stderr()).contains("was cut short");
            site.file(topics.formatted(true) + views);
            site.once().exits(0);

            assertThat(site.contents())
                    .isEqualTo(Map.of("n:1", Set.of("a"), "n:3", Set.of("in its place"), "n:4", Set.of("behind it")));
        }
    }
}
