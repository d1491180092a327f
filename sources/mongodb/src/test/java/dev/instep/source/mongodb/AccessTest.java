package dev.instep.source.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.kit.Certificates;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import dev.instep.kit.Ports;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.Source;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** URLs, passwords, privileges, TLS, and servers that cannot be followed. */
class AccessTest extends OneNode {
    @Test
    void refusesAStandaloneWithTheStepsToAReplicaSet() {
        try (MongoDeployment alone = MongoDeployment.standalone()) {
            String url = alone.createDatabase().url();
            assertRefused(url, "standalone", "--replSet", "rs.initiate()");
            assertRefused(url + "?replicaSet=rs0&serverSelectionTimeoutMS=2000", "standalone");
        }
    }

    @Test
    void refusesAWrongOrMissingPassword() {
        assertRefused(
                database.url().replace(database.password(), database.password() + "x"), "did not accept", "authSource");
        assertRefused(database.url().replaceFirst("//.*@", "//"), "wants a user and a password");
    }

    @Test
    void takesAPasswordOfAnyCharacters() {
        String password = "p@ss: /+?é&=";
        database.database().runCommand(new Document("updateUser", database.user()).append("pwd", password));
        insert("{_id: 1}");

        try (Source own = Sources.open(database.url().replace(database.password(), password) + "&retryWrites=true")) {
            assertThat(own.tableNames()).containsExactly("item");
        }
    }

    @Test
    void refusesOptionsThatItDoesNotKnowOrThatWeakenTls() {
        assertRefused(database.url() + "&tlsInsecure=true", "'tlsInsecure'");
        assertRefused(database.url() + "&replicaSett=rs", "'replicaSett'", "replicaSet,");
        assertRefused(database.url() + "&maxPoolSize=many", "maxpoolsize");
        assertRefused(database.url() + "&authMechanismProperties=" + database.password(), "not valid");
        assertRefused(database.url().replace("/" + database.name(), "/"), "names no database");
        assertRefused(database.url().replace("mongodb:", "mongodb+srv:"), "mongodb+srv", "port");
    }

    @Test
    void aServerThatIsDownIsUnavailable() {
        assertThatThrownBy(() -> Sources.open(database.url(Ports.free()) + "&serverSelectionTimeoutMS=300"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("cannot be reached")
                .hasMessageNotContaining(database.password());
    }

    @Test
    void namesAMissingPrivilegeWithItsGrant() {
        insert("{_id: 1}");
        database.createNumbered("hidden");
        MongoAccount finder = database.limitedTo(List.of("find"), "item");

        try (Source own = Sources.open(finder.url())) {
            assertThat(own.check(List.of(own.describe("item", List.of()))))
                    .singleElement()
                    .matches(Problem::fatal)
                    .asString()
                    .contains("changeStream on item", "db.grantRolesToUser(\"" + finder.user());
            assertThatThrownBy(() -> own.describe("hidden", List.of())).hasMessageContaining("grant find");
        }
    }

    @Test
    void refusesViewsAndTimeSeries() {
        database.database().createView("recent", "item", List.of());
        database.database().runCommand(Document.parse("{create: 'readings', timeseries: {timeField: 't'}}"));

        assertThat(source.tableNames()).isEmpty();
        assertThatThrownBy(() -> source.describe("recent", List.of())).hasMessageContaining("is a view");
        assertThatThrownBy(() -> source.describe("readings", List.of())).hasMessageContaining("is a timeseries");
    }

    @Test
    void verifiesTheCertificateAndItsHostName() {
        Certificates certificates = Certificates.createFor("ip:" + Ports.HOST);
        try (MongoDeployment set = MongoDeployment.replicaSet(1, certificates.mongoOptions())) {
            MongoAccount account = set.createDatabase();
            account.createNumbered("item");
            String url = account.url(set.primary().port());
            for (String option : List.of("&tls_ca=", "&tls=true&tlsCAFile=")) {
                try (Source own = Sources.open(url + option + certificates.ca())) {
                    assertThat(own.tableNames()).containsExactly("item");
                }
            }
            String hasty = url + "&serverSelectionTimeoutMS=3000";
            assertRefused(hasty + "&tls=true", "not trusted");
            assertRefused(
                    hasty.replace(Ports.HOST, "localhost") + "&tls_ca=" + certificates.ca(),
                    "not trusted",
                    "localhost");
        }
    }

    private void assertRefused(String url, String... words) {
        assertThatThrownBy(() -> {
                    try (Source own = Sources.open(url)) {
                        own.tableNames();
                    }
                })
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining(database.password());
    }
}
