package dev.instep.source.mongodb;

import dev.instep.contracts.source.SourceContract;
import dev.instep.contracts.source.SourceFixture;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;

/** Three members, and an account that may not watch the database, so that each collection has a stream. */
class ReplicaSetContractTest extends SourceContract {
    @AutoClose
    private static final MongoDeployment SET = MongoDeployment.replicaSet(3, MongoDeployment.smallOplog(16));

    @Override
    protected SourceFixture newFixture() {
        MongoAccount database = SET.createDatabase();
        MongoAccount limited = database.limitedTo(
                List.of("find", "changeStream", "listIndexes"), SourceFixture.ITEMS, SourceFixture.OTHERS);
        // Only so does the account see that the empty collections are meant for numbers.
        database.database()
                .runCommand(new Document("grantPrivilegesToRole", limited.user())
                        .append(
                                "privileges",
                                List.of(Document.parse(
                                        "{resource: {db: '%s', collection: ''}, actions: ['listCollections']}"
                                                .formatted(database.name())))));
        return new MongoFixture(database, limited.url());
    }
}
