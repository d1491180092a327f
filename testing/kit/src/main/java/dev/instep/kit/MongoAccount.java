package dev.instep.kit;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.bson.Document;

/** A database of a {@link MongoDeployment}, and an account that can only read it. */
public record MongoAccount(MongoDeployment deployment, String name, String user, String password)
        implements AutoCloseable {

    /** An account with the role {@code read}. */
    static MongoAccount reader(MongoDeployment deployment, String name) {
        return unborn(deployment, name).create("read");
    }

    /** Another account, with nothing but these actions on these collections. */
    public MongoAccount limitedTo(List<String> actions, String... collections) {
        MongoAccount account = unborn(deployment, name);
        List<Document> privileges = Stream.of(collections)
                .map(collection -> new Document("resource", new Document("db", name).append("collection", collection))
                        .append("actions", actions))
                .toList();
        database()
                .runCommand(new Document("createRole", account.user)
                        .append("privileges", privileges)
                        .append("roles", List.of()));
        return account.create(account.user);
    }

    /** Makes the account again, in a deployment that was made anew. */
    public void recreate() {
        create("read");
    }

    /** The {@code mongodb://} URL of the account. */
    public String url() {
        return deployment.url(user + ":" + password + "@", name);
    }

    /** The same straight to one loopback port, such as a proxy's. */
    public String url(int port) {
        return "mongodb://" + user + ":" + password + "@" + Ports.HOST + ":" + port + "/" + name
                + "?directConnection=true";
    }

    /** The database, as the administrator. */
    public MongoDatabase database() {
        return deployment.client().getDatabase(name);
    }

    public MongoCollection<Document> collection(String collection) {
        return database().getCollection(collection);
    }

    /** Creates a collection that says, while it is still empty, that its ids are numbers. */
    public void createNumbered(String collection) {
        database()
                .runCommand(new Document("create", collection)
                        .append("validator", Document.parse("{$jsonSchema: {properties: {_id: {bsonType: 'number'}}}}"))
                        .append("validationLevel", "off"));
    }

    /** Drops the database and its accounts. */
    @Override
    public void close() {
        database().runCommand(new Document("dropAllUsersFromDatabase", 1));
        database().drop();
    }

    private static MongoAccount unborn(MongoDeployment deployment, String name) {
        String id = UUID.randomUUID().toString();
        return new MongoAccount(deployment, name, "instep_" + id.substring(0, 8), "pw-" + id.substring(9));
    }

    private MongoAccount create(String role) {
        database()
                .runCommand(new Document("createUser", user)
                        .append("pwd", password)
                        .append("roles", List.of(role))
                        .append("mechanisms", List.of("SCRAM-SHA-256")));
        return this;
    }
}
