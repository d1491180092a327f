package dev.instep.acceptance.embed;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.instep.acceptance.harness.Log;
import dev.instep.acceptance.mongodb.Mongo;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.MongoAccount;
import java.util.HexFormat;
import java.util.List;
import org.bson.Document;
import org.bson.types.Binary;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

@Order(1)
class MongoJoinTest extends JoinCases {
    @Override
    Store open(TestInfo test) {
        return new MongoStore(Mongo.shared());
    }

    @Test
    void anArrayOnEitherSideMatchesEachOfItsElements() {
        MongoAccount account = ((Mongo) store.database()).account();
        MongoCollection<Document> posts = account.collection("posts");
        MongoCollection<Document> tags = account.collection("tags");
        posts.insertMany(List.of(Document.parse("{_id: 1, tags: [8, 7, 7]}"), Document.parse("{_id: 2}")));
        tags.insertMany(List.of(Document.parse("{_id: 7, name: 'a'}"), Document.parse("{_id: 8, name: 'b'}")));
        scenario.views("""
                post: {from: posts, key: "post:{_id}", embed: {tags: {from: tags, match: {_id: tags}, many: true}}}
                tag: {from: tags, key: "tag:{_id}", columns: [name], embed: {
                  posts: {from: posts, match: {tags: _id}, many: true, columns: [_id]}}}
                """);
        expect("""
                post:1 {'_id':1,'tags':[{'_id':7,'name':'a'},{'_id':8,'name':'b'}]}
                post:2 {'_id':2,'tags':[]}
                tag:7 {'name':'a','posts':[{'_id':1}]}
                tag:8 {'name':'b','posts':[{'_id':1}]}
                """);
        InstepProcess run = scenario.load();

        posts.updateOne(Filters.eq(1), Updates.pull("tags", 8));
        posts.updateOne(Filters.eq(2), Updates.push("tags", 7));
        tags.updateOne(Filters.eq(7), Updates.set("name", "c"));
        expect("""
                post:1 {'_id':1,'tags':[{'_id':7,'name':'c'}]}
                post:2 {'_id':2,'tags':[{'_id':7,'name':'c'}]}
                tag:7 {'name':'c','posts':[{'_id':1},{'_id':2}]}
                tag:8 {'name':'b','posts':[]}
                """);
        scenario.awaitEqual();
        Log.assertNoRepair(run);
    }

    @Test
    void elementsMatchInAnySpellingThatTheCollationTakesAndAsLegacyUuids() {
        MongoAccount account = ((Mongo) store.database()).account();
        CreateCollectionOptions ignoringCase = new CreateCollectionOptions()
                .collation(Collation.builder()
                        .locale("en")
                        .collationStrength(CollationStrength.SECONDARY)
                        .build());
        List.of("posts", "tags").forEach(name -> account.database().createCollection(name, ignoringCase));
        Binary uuid = new Binary((byte) 3, HexFormat.of().parseHex("00112233445566778899aabbccddeeff"));
        MongoCollection<Document> posts = account.collection("posts");
        MongoCollection<Document> tags = account.collection("tags");
        posts.insertOne(Document.parse("{_id: 1, names: ['Red', 'blue']}").append("uuids", List.of(uuid)));
        tags.insertMany(List.of(
                Document.parse("{_id: 7, name: 'red'}").append("uuid", uuid),
                Document.parse("{_id: 8, name: 'blue'}")));
        scenario.views("""
            post: {from: posts, key: "post:{_id}", columns: [_id], embed: {
              tags: {from: tags, match: {uuid: uuids}, many: true, columns: [name]}}}
            tag: {from: tags, key: "tag:{_id}", columns: [_id], embed: {
              named: {from: posts, match: {names: name}, many: true, columns: [_id]},
              linked: {from: posts, match: {uuids: uuid}, many: true, columns: [_id]}}}
            """);
        expect("""
            post:1 {'_id':1,'tags':[{'name':'red'}]}
            tag:7 {'_id':7,'named':[{'_id':1}],'linked':[{'_id':1}]}
            tag:8 {'_id':8,'named':[{'_id':1}],'linked':[]}
            """);
        InstepProcess run = scenario.load();

        tags.updateOne(Filters.eq(7), Updates.set("name", "RED"));
        posts.insertOne(Document.parse("{_id: 2, names: ['BLUE']}").append("uuids", List.of(uuid)));
        expect("""
            post:1 {'_id':1,'tags':[{'name':'RED'}]}
            post:2 {'_id':2,'tags':[{'name':'RED'}]}
            tag:7 {'_id':7,'named':[{'_id':1}],'linked':[{'_id':1},{'_id':2}]}
            tag:8 {'_id':8,'named':[{'_id':1},{'_id':2}],'linked':[]}
            """);
        scenario.awaitEqual();
        Log.assertNoRepair(run);
    }

    private void expect(String keys) {
        scenario.expectOnly(Listing.of(keys));
    }
}
