package dev.instep.acceptance.mongodb;

import org.junit.jupiter.api.TestInfo;
import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.sources.EverySourceCases;

class MongoEverySourceTest extends EverySourceCases {
    @Override
    protected Database database(TestInfo test) {
        return Mongo.shared();
    }
}
