package dev.instep.source.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Updates;
import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.SourceContract;
import dev.instep.contracts.source.SourceFixture;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Source;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bson.Document;
import org.bson.types.MaxKey;
import org.bson.types.MinKey;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two shards behind two routers. Ids from 0 to 99 lie on one shard, and the rest on the other. */
class ShardedContractTest extends SourceContract {
    private static final MongoDeployment CLUSTER = MongoDeployment.sharded(MongoDeployment.smallOplog(16));

    /** A router passes an event on when every shard has logged something later. This stands in for busy shards. */
    private static final ScheduledExecutorService NOOPS = Executors.newSingleThreadScheduledExecutor();

    private static volatile boolean busy = true;

    @BeforeAll
    static void keepShardsBusy() {
        var unused = NOOPS.scheduleWithFixedDelay(
                () -> {
                    if (busy) {
                        CLUSTER.admin(new Document("appendOplogNote", 1).append("data", new Document()));
                    }
                },
                0,
                50,
                TimeUnit.MILLISECONDS);
    }

    @AfterAll
    static void stop() {
        NOOPS.shutdownNow();
        CLUSTER.close();
    }

    @Override
    protected SourceFixture newFixture() {
        MongoAccount database = database();
        MongoFixture fixture = new MongoFixture(database, database.url());
        shard(database, SourceFixture.ITEMS, "_id", new MinKey(), 0);
        move(database, SourceFixture.ITEMS, "_id", 100, new MaxKey());
        return fixture;
    }

    @Test
    void aDocumentThatMovesBetweenShardsIsNeverTakenForDeleted() {
        try (MongoAccount database = database();
                Source source = Sources.open(database.url())) {
            MongoCollection<Document> stock = database.collection("stock");
            stock.insertOne(Document.parse("{_id: 1, shop: 'east'}"));
            stock.createIndex(Indexes.ascending("shop"));
            shard(database, "stock", "shop", "m", new MaxKey());
            Table table = source.describe("stock", List.of());
            try (Recording log = Sources.follow(source, source.end(), table)) {
                String from = "east";
                for (String to : List.of("west", "east", "west", "east")) {
                    Document found = new Document("_id", 1).append("shop", from);
                    Sources.transact(database, session -> stock.updateOne(session, found, Updates.set("shop", to)));
                    from = to;

                    assertThat(Sources.told(table, log.until(source.end())))
                            .containsOnly("{\"_id\":1,\"shop\":\"" + to + "\"}");
                }
                move(database, "stock", "shop", new MinKey(), "m");
                assertThat(log.until(source.end())).as("a migration").isEmpty();
            }
        }
    }

    @Test
    void refusesOneIdOnTwoShardsInTheLogAndInAScan() {
        try (MongoAccount database = database();
                Source source = Sources.open(database.url())) {
            shard(database, "stock", "shop", "m", new MaxKey());
            database.collection("stock").insertOne(Document.parse("{_id: 1, shop: 'east'}"));
            Table table = source.describe("stock", List.of());
            try (Recording log = Sources.follow(source, source.end(), table)) {
                database.collection("stock").insertOne(Document.parse("{_id: 1, shop: 'west'}"));

                assertThat(log.failure()).isInstanceOf(RefusedException.class).hasMessageContaining("the _id 1");
                assertThatThrownBy(() -> Sources.scan(source, table)).hasMessageContaining("the _id 1");
            }
        }
    }

    @Test
    void reachesTheEndOfAnIdleClusterWithTheLeastPrivileges() {
        busy = false;
        try (MongoAccount database = database();
                Source source = Sources.open(
                        database.limitedTo(List.of("find", "changeStream"), "a").url())) {
            database.collection("a").insertOne(new Document("_id", 1));
            Table table = source.describe("a", List.of());
            try (Recording log = Sources.follow(source, source.end(), table)) {
                database.collection("a").insertOne(new Document("_id", 2));

                assertThat(Sources.told(table, log.until(source.end()))).containsExactly("{\"_id\":2}");
            }
        } finally {
            busy = true;
        }
    }

    private static MongoAccount database() {
        MongoAccount database = CLUSTER.createDatabase();
        CLUSTER.admin(new Document("enableSharding", database.name()).append("primaryShard", "config"));
        return database;
    }

    /** Shards a collection by a field, with one range on the other shard. */
    private static void shard(MongoAccount database, String collection, String field, Object min, Object max) {
        CLUSTER.admin(new Document("shardCollection", database.name() + "." + collection)
                .append("key", new Document(field, 1)));
        move(database, collection, field, min, max);
    }

    private static void move(MongoAccount database, String collection, String field, Object min, Object max) {
        CLUSTER.admin(new Document("moveRange", database.name() + "." + collection)
                .append("min", new Document(field, min))
                .append("max", new Document(field, max))
                .append("toShard", "other"));
    }
}
