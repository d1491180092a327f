package dev.instep.source.postgres;

import static java.util.stream.Collectors.joining;

import dev.instep.contracts.source.SourceContract;
import dev.instep.contracts.source.SourceFixture;
import dev.instep.kit.KitException;
import dev.instep.kit.PostgresDatabase;
import dev.instep.kit.PostgresServer;
import dev.instep.spi.source.Source;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The source contract on the oldest and the newest server. */
@ParameterizedClass
@EnumSource(PostgresServer.Version.class)
class PostgresContractTest extends SourceContract {
    @Parameter
    PostgresServer.Version version;

    @Override
    protected SourceFixture newFixture() {
        PostgresDatabase database = PostgresServer.shared(version).createDatabase();
        database.execute(Rig.ITEM, "CREATE TABLE other (LIKE item INCLUDING ALL)");
        return new Fixture(database);
    }

    private record Fixture(PostgresDatabase database) implements SourceFixture {
        @Override
        public Source open() {
            return Rig.open(database.url());
        }

        @Override
        public void commit(List<Write> writes) {
            database.execute("BEGIN", sql(writes), "COMMIT");
        }

        @Override
        public void rollBack(List<Write> writes, Runnable meanwhile) {
            KitException.perform("write", () -> {
                try (Connection connection = database.connect();
                        Statement statement = connection.createStatement()) {
                    statement.execute("BEGIN; " + sql(writes));
                    meanwhile.run();
                    statement.execute("ROLLBACK");
                }
            });
        }

        private static String sql(List<Write> writes) {
            return writes.stream().map(Fixture::sql).collect(joining("; "));
        }

        private static String sql(Write write) {
            if (write instanceof Insert insert) {
                return "INSERT INTO " + insert.table() + " VALUES " + values(insert.item());
            }
            if (write instanceof Update update) {
                return "UPDATE " + update.table() + " SET (id, shop, qty, note) = " + values(update.item())
                        + " WHERE id = " + update.item().id();
            }
            Delete delete = (Delete) write;
            return "DELETE FROM " + delete.table() + " WHERE id = " + delete.id();
        }

        private static String values(Item item) {
            return "(" + item.id() + ", $$" + item.shop() + "$$, " + item.qty() + ", "
                    + (item.note() == null ? "NULL" : "$$" + item.note() + "$$") + ")";
        }

        @Override
        public void truncate(String table) {
            database.execute("TRUNCATE " + table);
        }

        @Override
        public void changeLayout(String table) {
            database.execute("ALTER TABLE " + table + " ALTER qty TYPE bigint");
        }

        @Override
        public void loseLog() {
            database.dropSlots();
        }

        @Override
        public void close() {
            database.close();
        }
    }
}
