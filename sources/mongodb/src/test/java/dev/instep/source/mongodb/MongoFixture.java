package dev.instep.source.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import dev.instep.contracts.source.SourceFixture;
import dev.instep.kit.MongoAccount;
import dev.instep.spi.source.Source;
import java.util.List;
import org.bson.Document;

/** The contract's two collections, read by an account with nothing but what it is given on them. */
final class MongoFixture implements SourceFixture {
    private final MongoAccount database;
    private final String url;

    MongoFixture(MongoAccount database, String url) {
        this.database = database;
        this.url = url;
        database.createNumbered(ITEMS);
        database.createNumbered(OTHERS);
    }

    @Override
    public Source open() {
        return Sources.open(url);
    }

    @Override
    public List<String> columns() {
        return List.of("_id", "shop", "qty", "note");
    }

    @Override
    public void commit(List<Write> writes) {
        Sources.transact(database, session -> write(session, writes));
    }

    @Override
    public void rollBack(List<Write> writes, Runnable meanwhile) {
        try (ClientSession session = database.deployment().client().startSession()) {
            session.startTransaction();
            write(session, writes);
            meanwhile.run();
            session.abortTransaction();
        }
    }

    private void write(ClientSession session, List<Write> writes) {
        if (writes.stream()
                .allMatch(write ->
                        write instanceof Insert insert && insert.table().equals(ITEMS))) {
            database.collection(ITEMS)
                    .insertMany(
                            session,
                            writes.stream()
                                    .map(write -> document(((Insert) write).item()))
                                    .toList());
            return;
        }
        for (Write write : writes) {
            if (write instanceof Insert insert) {
                database.collection(insert.table()).insertOne(session, document(insert.item()));
            } else if (write instanceof Update update) {
                database.collection(update.table())
                        .updateOne(
                                session, Filters.eq(update.item().id()), new Document("$set", fields(update.item())));
            } else if (write instanceof Delete delete) {
                database.collection(delete.table()).deleteOne(session, Filters.eq(delete.id()));
            }
        }
    }

    private static Document document(Item item) {
        Document document = new Document("_id", item.id());
        document.putAll(fields(item));
        return document;
    }

    private static Document fields(Item item) {
        return new Document("shop", item.shop()).append("qty", item.qty()).append("note", item.note());
    }

    @Override
    public void truncate(String table) {
        database.collection(table).drop();
        database.createNumbered(table);
    }

    @Override
    public void changeLayout(String table) {
        database.collection(table).createIndex(Indexes.ascending("_id", "shop"), new IndexOptions().unique(true));
    }

    @Override
    public void loseLog() {
        database.deployment().rollOplog();
    }

    @Override
    public void close() {
        database.close();
    }
}
