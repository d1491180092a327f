package dev.instep.source.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.instep.contracts.source.Recording;
import dev.instep.kit.Folders;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import dev.instep.kit.MongoServer;
import dev.instep.kit.Wait;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.nio.file.Path;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** Servers that no longer have what a position or an event refers to. */
class HistoryTest {
    @Test
    void leavesAnUpdateToTheEngineOnceItsSnapshotIsGone() {
        try (MongoDeployment set =
                MongoDeployment.replicaSet(1, "--setParameter=minSnapshotHistoryWindowInSeconds=0")) {
            MongoAccount database = set.createDatabase();
            database.collection("item").insertOne(new Document("_id", 1));
            try (Source source = Sources.open(database.url())) {
                Table table = source.describe("item", List.of());
                Position start = source.end();
                database.collection("item").updateOne(Filters.eq(1), Updates.set("v", 1));
                Position updated = source.end();
                Wait.until("the snapshot to go", () -> {
                    database.collection("other").insertOne(new Document());
                    return source.scanAsOf(updated, Recording.whole(table), null, 1)
                            .isEmpty();
                });

                try (Recording log = Sources.follow(source, start, table)) {
                    assertThat(Sources.told(table, log.until(updated))).containsExactly("?1");
                }
            }
        }
    }

    @Test
    void aRestoredOrRecreatedSetHasLostThePosition() {
        try (MongoDeployment set = MongoDeployment.replicaSet(1)) {
            MongoAccount database = set.createDatabase();
            MongoServer server = set.primary();
            Path backup = Folders.temporary("backup").resolve("data");
            database.collection("item").insertOne(new Document("_id", 1));
            server.stop();
            Folders.copy(server.data(), backup);
            server.restart();
            set.primary();
            String stored = positionAfterInsert(database);

            server.kill();
            Folders.delete(server.data());
            Folders.copy(backup, server.data());
            server.restart();
            set.primary();
            assertLost(database, stored);

            set.recreate();
            database.recreate();
            assertLost(database, stored);
        }
    }

    @Test
    void warnsOfAnOplogOfLessThanADay() {
        try (MongoDeployment set = MongoDeployment.replicaSet(1, MongoDeployment.smallOplog(1))) {
            MongoAccount database = set.createDatabase();
            database.createNumbered("item");
            set.rollOplog();
            try (Source source = Sources.open(database.url())) {
                assertThat(source.check(List.of(source.describe("item", List.of()))))
                        .singleElement()
                        .matches(problem -> !problem.fatal() && problem.cure().contains("minRetentionHours"));
            }
        }
    }

    private static String positionAfterInsert(MongoAccount database) {
        try (Source source = Sources.open(database.url());
                Recording log = Sources.follow(source, source.end(), source.describe("item", List.of()))) {
            database.collection("item").insertOne(new Document("_id", 2));
            log.until(source.end());
            assertThat(source.whyLost(log.position())).isEmpty();
            return log.position().text();
        }
    }

    /** Also once the new history has passed the position's time. */
    private static void assertLost(MongoAccount database, String stored) {
        try (Source source = Sources.open(database.url())) {
            Position position = source.position(stored);
            Wait.until("the clock to pass the position", () -> {
                database.collection("other").insertOne(new Document());
                return source.end().covers(position);
            });
            database.collection("other").insertOne(new Document());
            assertThat(source.whyLost(position)).get().asString().contains("another history");
        }
    }
}
