package dev.instep.source.mongodb;

import com.mongodb.client.MongoCollection;
import dev.instep.contracts.source.Recording;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.List;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AutoClose;

/** A database on the shared one-node replica set, with a source on it, for each test. */
abstract class OneNode {
    @AutoClose
    final MongoAccount database = MongoDeployment.shared().createDatabase();

    @AutoClose
    final Source source = Sources.open(database.url());

    final MongoCollection<BsonDocument> items = database.database().getCollection("item", BsonDocument.class);

    final void insert(String... documents) {
        items.insertMany(Stream.of(documents).map(BsonDocument::parse).toList());
    }

    final Table describe(String... fields) {
        return source.describe("item", List.of(fields));
    }

    /** What the log says of the collection from this position to its end. */
    final List<String> toldSince(Position from, Table table) {
        try (Recording log = Sources.follow(source, from, table)) {
            return Sources.told(table, log.until(source.end()));
        }
    }
}
