package dev.instep.acceptance.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that the application has a hand in: its keys, triggers, columns and deletes. */
class SharedTablesTest {
    private static final String COPY = "copy: {from: item, as: table, adopt: true}";
    /** Spares the wait for a refused run's lease. */
    private static final String END_LEASE = "UPDATE instep_lease SET writer = ''";

    private static Db withItems(Db.Kind kind) {
        Db db = Db.on(kind);
        db.run(
                "CREATE TABLE item (id int PRIMARY KEY, qty int)",
                "INSERT INTO item VALUES (1, 10), (2, 20)",
                "CREATE TABLE copy (id int PRIMARY KEY, qty varchar(9))",
                "INSERT INTO copy VALUES (1, 'many'), (2, 'few')",
                "CREATE TABLE remark (item int)",
                "INSERT INTO remark VALUES (1)");
        return db;
    }

    @ParameterizedTest
    @EnumSource
    void aForeignKeyNeverCostsTheApplicationARow(Db.Kind kind) {
        try (Db db = withItems(kind);
                Pipe pipe = Pipe.of(db, db, COPY)) {
            String key = "ALTER TABLE remark ADD CONSTRAINT about FOREIGN KEY (item) REFERENCES copy (id) ON DELETE ";
            for (String rule : List.of("CASCADE", "SET NULL", "RESTRICT")) {
                db.run(key + rule);
                assertRefused(pipe, "about");
                assertThat(db.rows("SELECT item FROM remark")).containsExactly(List.of("1"));
                assertThat(db.value("SELECT COUNT(*) FROM copy")).isEqualTo("2");
                db.run("ALTER TABLE remark DROP CONSTRAINT about");
            }

            db.run(key + "RESTRICT", "UPDATE copy SET qty = '0'", END_LEASE);
            pipe.once();
            db.run("DELETE FROM item WHERE id = 1", "UPDATE item SET qty = 21");
            assertRefused(pipe, "about");
            db.run("DELETE FROM remark", END_LEASE);
            pipe.once();
            assertCopied(db);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableWithADeleteTriggerIsNotEmptied(Db.Kind kind) {
        try (Db db = withItems(kind);
                Pipe pipe = Pipe.of(db, db, COPY)) {
            String body = "DELETE FROM remark WHERE item = OLD.id";
            if (db.isPostgres()) {
                db.run("CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN " + body
                        + "; RETURN OLD; END'");
            }
            db.run("CREATE TRIGGER tidy AFTER DELETE ON copy FOR EACH ROW "
                    + (db.isPostgres() ? "EXECUTE FUNCTION tidy()" : body));

            assertRefused(pipe, "trigger");

            assertThat(db.rows("SELECT item FROM remark")).hasSize(1);
            assertThat(db.value("SELECT COUNT(*) FROM copy")).isEqualTo("2");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aWriterThatWasDeposedDoesNotEmptyATable(Db.Kind kind) throws SQLException {
        try (Db db = withItems(kind);
                Pipe pipe = Pipe.of(db, db, COPY);
                Connection reader = db.begin("SELECT * FROM copy" + (db.isPostgres() ? "" : " FOR UPDATE"))) {
            pipe.launch();
            db.awaitBlocked("ALTER TABLE");
            try (Connection successor = db.begin("UPDATE instep_lease SET fence = fence + 9")) {
                reader.commit();
                db.awaitBlocked("SELECT fence");

                assertThat(db.value("SELECT COUNT(*) FROM copy")).isEqualTo("2");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aColumnThatLeavesTheViewIsNotLeftToGoStale(Db.Kind kind) {
        try (Db db = withItems(kind);
                Pipe pipe = Pipe.of(db, db, COPY)) {
            pipe.once();
            db.run("ALTER TABLE item RENAME COLUMN qty TO amount");
            assertRefused(pipe, "'qty'");

            String cure = pipe.check().stream()
                    .filter(Problem::fatal)
                    .findFirst()
                    .orElseThrow()
                    .cure();
            db.run(cure.substring(cure.indexOf("DELETE FROM")));
            pipe.once();
            assertThat(db.rows("SELECT id, qty, amount FROM copy ORDER BY 1"))
                    .isEqualTo(db.rows("SELECT id, amount, amount FROM item ORDER BY 1"));

            db.run(
                    db.isPostgres()
                            ? "COMMENT ON COLUMN copy.amount IS 'Pieces'"
                            : "ALTER TABLE copy MODIFY amount int COMMENT 'Pieces'",
                    "ALTER TABLE item DROP COLUMN amount");
            assertRefused(pipe, "'amount'");
            db.run("ALTER TABLE copy DROP COLUMN amount");
            pipe.once();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aColumnThatIsWidenedKeepsWhatElseItHad(Db.Kind kind) {
        try (Db db = Db.on(kind);
                Pipe pipe = Pipe.of(db, db, COPY)) {
            String columns = " (id %s PRIMARY KEY AUTO_INCREMENT COMMENT 'it''s, NOT NULL', `a``b` %s DEFAULT 'x)',"
                    + " seen timestamp(3) %s DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3))";
            db.run(
                    "CREATE TABLE item" + columns.formatted("bigint", "varchar(9)", "NULL"),
                    "CREATE TABLE copy" + columns.formatted("int unsigned", "enum('x)','y''') NOT NULL", "NOT NULL"),
                    "INSERT INTO item VALUES (5000000000, NULL, NULL)");
            pipe.once();

            String described =
                    "SELECT COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT FROM"
                            + " information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '%s' ORDER BY 1";
            assertThat(db.rows(described.formatted("copy"))).isEqualTo(db.rows(described.formatted("item")));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeleteOfAllRowsThatOverlapsACommitHeals(Db.Kind kind) throws SQLException {
        try (Db db = Follows.crowdedOn(kind);
                Pipe pipe = Pipe.of(db, db, Follows.VIEWS).start()) {
            // This commit puts back the witness, which is the first row that was loaded.
            try (Connection user = db.begin("DELETE FROM follower")) {
                db.run("UPDATE following SET note = 'again' WHERE followee_id = 0");
                db.awaitBlocked("SELECT 1 FROM %follower");
                user.commit();
            }
            Follows.awaitEqual(db, db);
            pipe.await();

            int followee = 100;
            for (String table : List.of("follower", "instep_bookkeeping")) {
                try (Connection user = db.begin("DELETE FROM " + table)) {
                    db.run("INSERT INTO following VALUES (1, " + followee++ + ", NULL)");
                    pipe.await();
                    user.commit();
                }
                db.run("INSERT INTO following VALUES (" + followee + ", 1, NULL)");
                Follows.awaitEqual(db, db);
                pipe.await();
            }
        }
    }

    @Test
    void aRowThatATriggerDropsIsNotTakenForAnEmptiedTable() {
        try (Db db = withItems(Db.Kind.POSTGRES);
                Pipe pipe = Pipe.of(db, db, COPY)) {
            db.run(
                    "DELETE FROM copy",
                    "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
                    "CREATE TRIGGER skip BEFORE INSERT ON copy FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION skip()");

            pipe.start();

            assertThat(db.rows("SELECT id FROM copy")).containsExactly(List.of("2"));
            assertThat(pipe.verify().views().get(0).missing()).isEqualTo(1);
        }
    }

    private static void assertRefused(Pipe pipe, String words) {
        assertThatThrownBy(pipe::once).isInstanceOf(RefusedException.class).hasMessageContaining(words);
    }

    private static void assertCopied(Db db) {
        assertThat(db.rows("SELECT * FROM copy ORDER BY 1")).isEqualTo(db.rows("SELECT * FROM item ORDER BY 1"));
    }
}
