package dev.instep.acceptance.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.engine.status.PipelineStatus;
import dev.instep.kit.Certificates;
import dev.instep.kit.KafkaServer;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.PostgresServer;
import dev.instep.kit.Wait;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class EventsTest {
    private static final String ITEM = "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20))";
    private static final String THREE_ITEMS = "INSERT INTO item VALUES (1, 'a'), (2, 'b'), (3, 'c')";

    private static MySqlDatabase mysql(String... statements) {
        MySqlDatabase database =
                MySqlServer.shared(MySqlServer.Flavour.obtainable()).createDatabase();
        database.execute(statements);
        return database;
    }

    @Test
    void sendsEachChangeInOrderInBothShapes() {
        try (MySqlDatabase database = mysql(ITEM, "INSERT INTO item VALUES (1, 'a')");
                TopicPipeline pipeline = new TopicPipeline(database.url(), """
                        $.all: {from: item, as: events}
                        $.flat:
                          from: item
                          as: events
                          key: "item:{id}"
                          where: "name <> 'hidden'"
                          columns: {itemId: id, label: name}
                          operation: {field: type, load: ADD, insert: ADD, delete: DROP}
                        """).start()) {
            database.execute(
                    "BEGIN",
                    "INSERT INTO item VALUES (2, 'b')",
                    "UPDATE item SET name = 'é' WHERE id = 2",
                    "COMMIT",
                    "UPDATE item SET id = 3 WHERE id = 2",
                    "UPDATE item SET name = 'hidden' WHERE id = 1");
            pipeline.catchUp().stop();
            database.execute("DELETE FROM item WHERE id = 1", "UPDATE item SET name = NULL WHERE id = 3");
            assertThat(pipeline.verify(false)).containsExactly("all: 0/1/1", "flat: 0/0/1");
            pipeline.start();

            assertThat(pipeline.records("all"))
                    .containsExactly(
                            "{\"id\":1} r null {'id':1,'name':'a'}",
                            "{\"id\":2} c null {'id':2,'name':'b'}",
                            "{\"id\":2} u {'id':2,'name':'b'} {'id':2,'name':'é'}",
                            "{\"id\":2} d {'id':2,'name':'é'} null",
                            "{\"id\":2} null",
                            "{\"id\":3} c null {'id':3,'name':'é'}",
                            "{\"id\":1} u {'id':1,'name':'a'} {'id':1,'name':'hidden'}",
                            "{\"id\":1} d {'id':1,'name':'hidden'} null",
                            "{\"id\":1} null",
                            "{\"id\":3} u {'id':3,'name':'é'} {'id':3,'name':null}");
            assertThat(pipeline.records("flat"))
                    .containsExactly(
                            "item:1 {'type':'ADD','itemId':1,'label':'a'}",
                            "item:2 {'type':'ADD','itemId':2,'label':'b'}",
                            "item:2 {'type':'DROP','itemId':2,'label':'é'}",
                            "item:3 {'type':'ADD','itemId':3,'label':'é'}",
                            "item:1 {'type':'DROP','itemId':1,'label':'a'}",
                            "item:3 {'type':'DROP','itemId':3,'label':'é'}");
            assertThat(pipeline.verify(false)).isEmpty();
        }
    }

    @Test
    void afterALostLogConsumersGetTheChangedRowsAndTheDeletesAndNothingElse() {
        try (PostgresDatabase database = PostgresServer.shared(PostgresServer.Version.obtainable())
                        .createDatabase();
                TopicPipeline pipeline = new TopicPipeline(database.url(), """
                        $.all: {from: item, as: events}
                        $.expiring: {from: item, as: events}
                        $.flat: {from: item, as: events, key: "{id}", operation: {field: op, load: ADD, insert: ADD, delete: DROP}}
                        $.deletes: {from: item, as: events, key: "{id}", operation: {field: op, delete: DROP}}
                        $.puts: {from: item, as: events, key: "{id}", operation: {field: op, load: L, insert: I, update: U}}
                        """)) {
            database.execute(ITEM, THREE_ITEMS);
            pipeline.kafka.createTopic(pipeline.topic("expiring"), 1, Map.of());
            pipeline.start().stop();
            var expiring = new TopicPartition(pipeline.topic("expiring"), 0);
            var expired = RecordsToDelete.beforeOffset(pipeline.kafka.endOffset(expiring));
            pipeline.kafka.call(
                    admin -> admin.deleteRecords(Map.of(expiring, expired)).all());
            database.dropSlots();
            database.execute(
                    "DELETE FROM item WHERE id = 1",
                    "UPDATE item SET name = 'x' WHERE id = 2",
                    "INSERT INTO item VALUES (4, 'd')");

            pipeline.start();

            assertThat(pipeline.verify(true)).isEmpty();
            String[] news = {
                "{\"id\":2} r null {'id':2,'name':'x'}",
                "{\"id\":4} r null {'id':4,'name':'d'}",
                "{\"id\":1} d {'id':1,'name':null} null",
                "{\"id\":1} null"
            };
            assertThat(pipeline.records("all")).hasSize(7).endsWith(news);
            assertThat(pipeline.records("expiring")).containsExactly(news);
            assertThat(pipeline.records("flat"))
                    .hasSize(5)
                    .endsWith("4 {'op':'ADD','id':4,'name':'d'}", "1 {'op':'DROP','id':1}");
            assertThat(pipeline.records("deletes")).containsExactly("1 {'op':'DROP','id':1}");
            assertThat(pipeline.records("puts"))
                    .hasSize(5)
                    .endsWith("2 {'op':'L','id':2,'name':'x'}", "4 {'op':'L','id':4,'name':'d'}");

            // A topic that becomes compacted still lacks what expired, and one that ceases to be may lose more.
            pipeline.stop();
            pipeline.alter("expiring", "cleanup.policy", "compact");
            pipeline.alter("all", "cleanup.policy", "delete");
            Supplier<String> check = () -> pipeline.controls().check(false).toString();
            Wait.until(check, Wait.LIMIT, () -> check.get().contains("--add-config cleanup.policy=compact"));
            pipeline.alter("all", "cleanup.policy", "compact");
            Wait.until(check, Wait.LIMIT, () -> !check.get().contains("cleanup.policy"));
            assertThat(pipeline.verify(false)).isEmpty();
        }
    }

    @Test
    void verifyReadsTheTopicAndADeletedTopicIsFilledAgain() throws Exception {
        try (MySqlDatabase database = mysql(ITEM, THREE_ITEMS);
                TopicPipeline pipeline = new TopicPipeline(database.url(), "$.all: {from: item, as: events}").start();
                KafkaProducer<String, String> stranger = pipeline.kafka.producer()) {
            String topic = pipeline.topic("all");
            stranger.send(new ProducerRecord<>(topic, "{\"id\":1}", null)).get();
            stranger.send(new ProducerRecord<>(topic, "{\"id\":2}", "scribble")).get();
            stranger.send(new ProducerRecord<>(topic, "{\"id\":9}", "{\"after\":{}}"))
                    .get();
            for (String foreign :
                    List.of("{}", "", "7", "{", "{\"id\":", "{\"id\":null}", "{\"id\":[1]}", "{\"no\":3}")) {
                stranger.send(new ProducerRecord<>(topic, foreign, "x")).get();
            }

            assertThat(pipeline.verify(true)).containsExactly("all: 1/1/1");
            assertThat(pipeline.verify(false)).isEmpty();

            long repairs = pipeline.status().history().repairs();
            pipeline.kafka.call(admin -> admin.deleteTopics(List.of(topic)).all());
            Wait.until("the repair", () -> pipeline.status().history().repairs() > repairs);
            pipeline.catchUp();
            assertThat(pipeline.records("all")).hasSize(3);

            pipeline.stop();
            pipeline.controls().drop();
            Wait.until(
                    "the state to go",
                    () -> pipeline.kafka.topics().stream()
                            .noneMatch(name -> name.startsWith(pipeline.name + "-state")));
            assertThat(pipeline.controls().check(false).toString()).contains("adopt: true");
            pipeline.configure(
                    pipeline.kafka.url() + "?state_prefix=" + pipeline.name + "-again.",
                    "$.all: {from: item, as: events, adopt: true}");
            assertThat(pipeline.start().records("all")).hasSize(3);
        }
    }

    @Test
    void adoptingATopicThatIsNotCompactedWarnsOfTheDeletesThatItCannotSend() throws Exception {
        try (MySqlDatabase database = mysql("CREATE TABLE item (id INT PRIMARY KEY)");
                TopicPipeline pipeline =
                        new TopicPipeline(database.url(), "$.all: {from: item, as: events, adopt: true}");
                KafkaProducer<String, String> earlier = pipeline.kafka.producer()) {
            pipeline.kafka.createTopic(pipeline.topic("all"), 1, Map.of("cleanup.policy", "delete"));
            assertThat(pipeline.controls().check(false).toString()).doesNotContain("no delete");

            earlier.send(new ProducerRecord<>(pipeline.topic("all"), "{\"id\":1}", "{}"))
                    .get();

            assertThat(pipeline.controls().check(false).toString()).contains("no delete for one that is already gone");
        }
    }

    @Test
    void keysOfEveryTypeAreReadBackAndStayInTheirPartitionWhenMoreAreAdded() {
        String table =
                "CREATE TABLE item (d DATE, t DATETIME(3), z TIMESTAMP(2), n DECIMAL(9,3), b VARBINARY(4), s VARCHAR(9), f BIT(1), w BIT(12),"
                        + " l SET('x','y'), i INT, v INT, PRIMARY KEY (s, d, t, z, n, b, f, w, l, i))";
        String rows = IntStream.range(0, 20)
                .mapToObj(
                        "('2026-01-02', '2026-01-02 03:04:05.120', '2026-01-02 03:04:05.5', 1.50, x'00ff', 'a:\"%%', 1, 2049, 'x,y', %d, 0)"
                                ::formatted)
                .collect(Collectors.joining(", ", "INSERT INTO item VALUES ", ""));
        try (MySqlDatabase database = mysql(table, rows);
                TopicPipeline pipeline = new TopicPipeline(database.url(), """
                        $.all: {from: item, as: events}
                        $.flat: {from: item, as: events, operation: {field: op, load: L, insert: I, update: U, delete: D}}
                        """)) {
            pipeline.kafka.createTopic(pipeline.topic("all"), 3, Map.of("cleanup.policy", "compact"));
            pipeline.start().stop();
            pipeline.kafka.call(
                    admin -> admin.createPartitions(Map.of(pipeline.topic("all"), NewPartitions.increaseTo(5)))
                            .all());
            database.execute("UPDATE item SET v = 1");
            pipeline.start();

            assertThat(pipeline.verify(false)).isEmpty();
            var partitions = pipeline.kafka.read(pipeline.topic("all")).stream()
                    .collect(Collectors.groupingBy(
                            ConsumerRecord::key, Collectors.mapping(ConsumerRecord::partition, Collectors.toList())));
            assertThat(partitions.values()).hasSize(20).containsOnly(List.of(0, 0), List.of(1, 1), List.of(2, 2));
            assertThat(pipeline.controls().check(false).toString()).contains("from 3 to 5 partitions");
        }
    }

    @Test
    void f65ARecordTooLargeIsRefusedUntilTheTopicTakesItAndThenAllArrivesInOrder() {
        try (MySqlDatabase database = mysql("CREATE TABLE item (id INT PRIMARY KEY, qty INT, note LONGTEXT)");
                TopicPipeline pipeline = new TopicPipeline(database.url(), "$.all: {from: item, as: events}").start()) {
            database.execute(
                    "INSERT INTO item VALUES (1, 1, REPEAT('x', 3 << 20))",
                    "UPDATE item SET qty = 2",
                    "DELETE FROM item");

            Wait.until(
                    "the refusal",
                    () -> String.valueOf(pipeline.status().detail()).contains("max.message.bytes="));
            assertThat(pipeline.status().detail()).contains("{\"id\":1}", "at most 1048588");
            assertThat(pipeline.records("all")).isEmpty();

            pipeline.alter("all", "max.message.bytes", String.valueOf(8 << 20));
            pipeline.catchUp();
            assertThat(pipeline.kafka.read(pipeline.topic("all")))
                    .map(record -> record.value() == null
                            ? "tombstone"
                            : record.value().length() >> 20)
                    .containsExactly(3, 6, 3, "tombstone");
        }
    }

    @Test
    void aTopicThatTakesLessThanABatchStillGetsEveryRecord() {
        String rows = IntStream.range(0, 600)
                .mapToObj("(%d, CONCAT(SHA2(RAND(), 512), SHA2(RAND(), 512)))"::formatted)
                .collect(Collectors.joining(", ", "INSERT INTO item VALUES ", ""));
        try (MySqlDatabase database = mysql("CREATE TABLE item (id INT PRIMARY KEY, note TEXT)");
                TopicPipeline pipeline = new TopicPipeline(database.url(), "$.all: {from: item, as: events}")) {
            pipeline.kafka.createTopic(
                    pipeline.topic("all"), 1, Map.of("cleanup.policy", "compact", "max.message.bytes", "10000"));
            pipeline.start();
            database.execute(rows);

            assertThat(pipeline.catchUp().kafka.read(pipeline.topic("all")))
                    .map(ConsumerRecord::key)
                    .containsExactlyElementsOf(IntStream.range(0, 600)
                            .mapToObj("{\"id\":%d}"::formatted)
                            .toList());
        }
    }

    @Test
    void overTlsAUserWhoMayNotCreateTopicsIsToldWhatToAskFor() {
        String views = "$.all: {from: item, as: events}";
        try (MySqlDatabase database = mysql(ITEM, THREE_ITEMS);
                TopicPipeline pipeline = new TopicPipeline(database.url(), views)) {
            KafkaServer kafka = pipeline.kafka;
            String state = "instep-state." + pipeline.name;
            pipeline.configure(
                    "kafka://%s:%s@%s?tls_ca=%s"
                            .formatted(
                                    KafkaServer.LIMITED_USER,
                                    KafkaServer.PASSWORD,
                                    kafka.tlsAddress(),
                                    Certificates.shared().ca()),
                    views);
            Supplier<String> check = () -> pipeline.controls().check(false).toString();
            assertThat(check.get())
                    .contains("User:limited --operation Read --operation Write --operation DescribeConfigs --topic "
                            + state)
                    .doesNotContain(KafkaServer.PASSWORD);

            for (String topic : List.of(state, pipeline.topic("all"))) {
                allow(ResourceType.TOPIC, topic, AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
            }
            allow(ResourceType.TRANSACTIONAL_ID, state, AclOperation.WRITE);
            Wait.until(
                    check,
                    Wait.LIMIT,
                    () -> check.get()
                            .contains("--create --topic " + state + " --partitions 4 --config cleanup.policy=compact"));
            kafka.createTopic(state, 4, Map.of("cleanup.policy", "compact"));
            assertThat(check.get()).contains("--create --topic " + pipeline.topic("all"));
            kafka.createTopic(pipeline.topic("all"), 1, Map.of());

            assertThat(pipeline.start().records("all")).hasSize(3);
            assertThat(pipeline.verify(false)).isEmpty();
            pipeline.stop();
            pipeline.controls().drop();
            assertThat(pipeline.controls().status().state()).isEqualTo(PipelineStatus.State.NEW);
        }
    }

    private static void allow(ResourceType type, String name, AclOperation... operations) {
        List<AclBinding> rights = Stream.of(operations)
                .map(operation -> new AclBinding(
                        new ResourcePattern(type, name, PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:" + KafkaServer.LIMITED_USER, "*", operation, AclPermissionType.ALLOW)))
                .toList();
        KafkaServer.shared().call(admin -> admin.createAcls(rights).all());
    }
}
