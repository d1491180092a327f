package dev.instep.source.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoNamespace;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.RenameCollectionOptions;
import com.mongodb.client.model.Updates;
import dev.instep.contracts.source.Recording;
import dev.instep.kit.MongoAccount;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.Subscription;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** What events come to, and where transactions end. */
class ChangeStreamTest extends OneNode {
    @Test
    void givesTheWholeDocumentHoweverItWasChanged() {
        insert("{_id: 1, n: 1, tags: ['a', 'b', 'c'], old: 1}");
        Table table = describe();
        try (Recording log = Sources.follow(source, source.end(), table)) {
            items.updateOne(Filters.eq(1), Document.parse("{$inc: {n: 1}, $unset: {old: 1}, $pop: {tags: 1}}"));
            assertThat(Sources.told(table, log.until(source.end())))
                    .containsExactly("{\"_id\":1,\"n\":2,\"tags\":[\"a\",\"b\"]}");
            items.updateOne(Filters.eq(1), List.of(Document.parse("{$set: {tags: {$slice: ['$tags', 1]}}}")));
            assertThat(Sources.told(table, log.until(source.end())))
                    .containsExactly("{\"_id\":1,\"n\":2,\"tags\":[\"a\"]}");
            items.replaceOne(Filters.eq(1), BsonDocument.parse("{z: 0}"));
            assertThat(Sources.told(table, log.until(source.end()))).containsExactly("{\"_id\":1,\"z\":0}");
        }
    }

    @Test
    void passesOverAnUpdateOfFieldsThatAreNotSelected() {
        insert("{_id: 1, a: {b: 1}, ab: 1, list: [1, 2, 3], pad: '" + "x".repeat(500) + "'}");
        Table table = describe("a.b", "list");
        Subscription some = new Subscription(new Selection(table, List.of(0, 1, 2)), table.key(), null);
        Position start = source.end();
        try (Recording log = Recording.start(source, start, some)) {
            items.updateOne(Filters.eq(1), Updates.combine(Updates.inc("ab", 1), Updates.set("other.a", 1)));
            items.updateOne(Filters.eq(1), Updates.unset("ab"));
            assertThat(log.until(source.end())).isEmpty();

            items.updateOne(Filters.eq(1), Updates.inc("a.b", 1));
            assertThat(log.until(source.end())).singleElement().asString().contains("NUMBER 2, JSON [1,2,3]");
            items.updateOne(Filters.eq(1), List.of(Document.parse("{$set: {list: [1, 2]}}")));
            assertThat(log.until(source.end())).singleElement().asString().contains("NUMBER 2, JSON [1,2]");
            items.updateOne(Filters.eq(1), Updates.unset("a"));
            assertThat(log.until(source.end())).singleElement().asString().contains("NULL, JSON [1,2]");
        }
    }

    @Test
    void f47AtEveryCommitEachDocumentIsAsItWasThen() {
        insert("{_id: 1, shop: 'a'}", "{_id: 2, shop: 'a'}", "{_id: 3, shop: 'a'}");
        Table table = describe();
        Position start = source.end();
        items.updateOne(Filters.eq(3), Updates.set("shop", "z"));
        items.updateOne(Filters.eq(1), Updates.set("shop", "b"));
        items.updateOne(Filters.eq(2), Updates.set("shop", "b"));
        items.updateOne(Filters.eq(1), Updates.set("shop", "c"));
        items.deleteOne(Filters.eq(2));
        insert("{_id: 4}");

        try (Recording log = Sources.follow(source, start, table)) {
            assertThat(log.transactionsUntil(source.end()))
                    .extracting(each -> Sources.told(table, each.reports()))
                    .containsExactly(
                            List.of("{\"_id\":3,\"shop\":\"z\"}"),
                            List.of("{\"_id\":1,\"shop\":\"c\"}", "{\"_id\":1,\"shop\":\"c\"}", "-2"),
                            List.of("{\"_id\":4}"));
        }
    }

    @Test
    void f50AnEventOver16MbArrivesAndSoDoesTheNext() {
        items.insertOne(new BsonDocument("_id", new BsonInt32(1)).append("v", new BsonString("a".repeat(9 << 20))));
        Table table = describe();
        Position start = source.end();
        String large = "b".repeat(9 << 20);
        items.updateOne(Filters.eq(1), Updates.set("v", large));
        insert("{_id: 3}");
        assertThat(toldSince(start, table)).extracting(String::length).containsExactly(large.length() + 16, 9);

        Position later = source.end();
        items.insertOne(new BsonDocument("_id", new BsonInt32(2))
                .append("v", new BsonString("c".repeat((16 << 20) - 30))));
        insert("{_id: 4}");
        assertThat(toldSince(later, table)).extracting(String::length).containsExactly((16 << 20) - 14, 9);
    }

    @Test
    void aTransactionOfManyBatchesAndTwoCollectionsIsOneCommitWithEitherAccount() {
        insert("{_id: -1}");
        database.collection("other").insertOne(new Document("_id", -1));
        MongoAccount least = database.limitedTo(List.of("find", "changeStream"), "item", "other");
        Position start = source.end();
        Sources.transact(database, session -> {
            List<Document> many = IntStream.range(0, 9000)
                    .mapToObj(id -> new Document("_id", id))
                    .toList();
            database.collection("item").insertMany(session, many);
            database.collection("other").updateOne(session, Filters.eq(-1), Updates.set("v", 1));
            database.collection("item").updateMany(session, Filters.lt("_id", 999), Updates.set("v", 1));
        });
        database.collection("other").insertOne(new Document("_id", 1));
        insert("{_id: -2}");

        for (MongoAccount account : List.of(database, least)) {
            try (Source own = Sources.open(account.url())) {
                Table[] tables = {own.describe("item", List.of()), own.describe("other", List.of())};
                assertThat(own.check(List.of(tables))).isEmpty();
                try (Recording log = Sources.follow(own, start, tables)) {
                    assertThat(log.transactionsUntil(own.end()))
                            .extracting(each -> each.reports().size() + " from "
                                    + ((Recording.Change) each.reports().get(0)).table())
                            .containsExactly("10001 from 0", "1 from 1", "1 from 0");
                }
            }
        }
    }

    @Test
    void goesOnThroughDropsAndRenamesOnEitherKindOfStream() {
        insert("{_id: 1}");
        database.createNumbered("other");
        Table table = describe();
        Position start = source.end();
        try (Recording alone = Sources.follow(source, start, table);
                Recording both = Sources.follow(source, start, table, source.describe("other", List.of()))) {
            Consumer<Runnable> isFollowed = deed -> {
                deed.run();
                Position end = source.end();
                List.of(alone, both)
                        .forEach(log ->
                                assertThat(Sources.told(table, log.until(end))).containsOnly("TableChanged"));
            };
            isFollowed.accept(() -> {
                database.collection("next").insertOne(new Document("_id", 2));
                database.collection("next")
                        .renameCollection(items.getNamespace(), new RenameCollectionOptions().dropTarget(true));
            });
            isFollowed.accept(() -> items.renameCollection(new MongoNamespace(database.name(), "former")));
            assertThat(Sources.scan(source, table)).isEmpty();
            isFollowed.accept(() -> database.createNumbered("item"));
            isFollowed.accept(() -> database.database().drop());
            isFollowed.accept(() -> database.createNumbered("item"));

            items.createIndex(Indexes.ascending("v"));
            insert("{_id: 3}");
            Position end = source.end();
            List.of(alone, both)
                    .forEach(log ->
                            assertThat(Sources.told(table, log.until(end))).containsExactly("{\"_id\":3}"));
        }
    }

    @Test
    void scansAsOfAPosition() {
        insert("{_id: 1}");
        Table table = describe();
        Position then = source.end();
        items.deleteOne(Filters.eq(1));
        insert("{_id: 2}");

        assertThat(source.scanAsOf(then, Recording.whole(table), null, 10)
                        .orElseThrow()
                        .rows())
                .extracting(row -> row.text(0))
                .containsExactly("1");
    }
}
