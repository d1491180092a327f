package dev.instep.source.mongodb.server;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import org.bson.BsonDocument;

/** A pool of links to a database's primary or router. Thread-safe. */
public record Connection(MongoClient client, MongoDatabase database) implements AutoCloseable {
    private static final long GOODBYE_MS = 200;

    static Connection open(MongoClientSettings.Builder settings, String database) {
        MongoClient client =
                MongoClients.create(settings.applyToClusterSettings(cluster -> cluster.serverSelector(new OneRouter()))
                        .build());
        return new Connection(client, client.getDatabase(database));
    }

    public BsonDocument run(BsonDocument command) {
        return database.runCommand(command, BsonDocument.class);
    }

    public Cursor cursor(BsonDocument command) {
        return new Cursor(this, command);
    }

    /** Returns whether the visitor saw every document of the command's cursor. */
    public boolean forEach(BsonDocument command, Cursor.Visitor visitor) {
        try (Cursor cursor = cursor(command)) {
            return cursor.forEach(visitor);
        }
    }

    /** The driver takes leave of the server, which a silent link would hold up. */
    @Override
    public void close() {
        Thread goodbye = new Thread(client::close, "mongodb-close");
        goodbye.setDaemon(true);
        goodbye.start();
        try {
            goodbye.join(GOODBYE_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
