package dev.instep.acceptance.mongodb;

import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.sources.EverySourceCases;
import org.junit.jupiter.api.TestInfo;

class MongoEverySourceTest extends EverySourceCases {
    @Override
    protected Database database(TestInfo test) {
        return Mongo.shared();
    }
}
