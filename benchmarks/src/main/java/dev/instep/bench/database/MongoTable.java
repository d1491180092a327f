package dev.instep.bench.database;

import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import dev.instep.kit.MongoAccount;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.bson.Document;

/** A workload's table as a collection. Its one key column is {@code _id}. */
final class MongoTable implements Database {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    private final MongoAccount account;
    private final Table table;
    private final List<String> names;
    private final MongoCollection<Document> collection;
    private final ClientSession session;

    MongoTable(MongoAccount account, Table table) {
        this.account = account;
        this.table = table;
        this.names = table.columnNames();
        account.createNumbered(table.name());
        this.collection = account.collection(table.name());
        this.session = account.deployment().client().startSession();
    }

    @Override
    public String url() {
        return account.url();
    }

    @Override
    public String idColumn() {
        return "_id";
    }

    @Override
    public String timeZone() {
        return "Z";
    }

    @Override
    public Map<String, String> debeziumSettings() {
        return Map.of(
                "connector.class", "io.debezium.connector.mongodb.MongoDbConnector",
                "mongodb.connection.string", account.deployment().rootUrl(),
                "capture.scope", "database",
                "capture.target", account.name(),
                "poll.interval.ms", "2");
    }

    /** Only the last commit waits for the disk. */
    @Override
    public void write(List<List<Change>> transactions) {
        for (int i = 0; i < transactions.size(); i++) {
            transact(
                    transactions.get(i),
                    i == transactions.size() - 1 ? WriteConcern.MAJORITY : WriteConcern.W1,
                    () -> {});
        }
    }

    /** A change stream shows a commit once it is on disk, which the server puts off unless a client waits for it. */
    @Override
    public void commit(List<Change> transaction, Runnable beforeCommit) {
        transact(transaction, WriteConcern.MAJORITY, beforeCommit);
    }

    private void transact(List<Change> changes, WriteConcern concern, Runnable beforeCommit) {
        session.startTransaction(
                TransactionOptions.builder().writeConcern(concern).build());
        for (Change change : changes) {
            switch (change.operation()) {
                case INSERT -> collection.insertMany(session, documents(change));
                case UPDATE -> {
                    Document fields = new Document();
                    change.assignments().forEach((name, value) -> fields.put(name, value(names.indexOf(name), value)));
                    collection.updateMany(session, ids(change), new Document("$set", fields));
                }
                case DELETE -> collection.deleteMany(session, ids(change));
            }
        }
        beforeCommit.run();
        session.commitTransaction();
    }

    @Override
    public void fill(Change insert) {
        collection.insertMany(documents(insert));
    }

    @Override
    public void scan(Consumer<List<String>> rows) {
        for (Document document : collection.find().batchSize(10_000)) {
            rows.accept(document.values().stream()
                    .map(value -> value instanceof Date date ? TIME.format(date.toInstant()) : value.toString())
                    .toList());
        }
    }

    @Override
    public void close() {
        session.close();
        account.close();
    }

    private Document ids(Change change) {
        return new Document(
                "_id",
                new Document(
                        "$in",
                        change.rows().stream().map(key -> value(0, key.get(0))).toList()));
    }

    private List<Document> documents(Change insert) {
        List<Document> documents = new ArrayList<>();
        for (List<Object> row : insert.rows()) {
            Document document = new Document();
            for (int column = 0; column < row.size(); column++) {
                document.put(column == 0 ? "_id" : names.get(column), value(column, row.get(column)));
            }
            documents.add(document);
        }
        return documents;
    }

    private Object value(int column, Object value) {
        if (table.columns().get(column).endsWith("BOOLEAN")) {
            return value.equals(1);
        }
        return value instanceof Long number ? Math.toIntExact(number) : value;
    }
}
