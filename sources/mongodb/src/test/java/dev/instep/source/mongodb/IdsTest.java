package dev.instep.source.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Updates;
import dev.instep.contracts.source.Recording;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** Different documents have different keys, whatever their ids. */
class IdsTest extends OneNode {
    @Test
    void idsOfOneSimpleKindAreTheKey() {
        Map<String, ColumnType> ids = Map.of(
                "{$oid: '65a1b2c3d4e5f60718293a4b'}", ColumnType.TEXT,
                "'a:b'", ColumnType.TEXT,
                "{$numberLong: '9007199254740993'}", ColumnType.FLOAT,
                "8.5", ColumnType.FLOAT,
                "{$uuid: '00112233-4455-6677-8899-aabbccddeeff'}", ColumnType.UUID,
                "{$date: '2026-01-02T03:04:05.120Z'}", ColumnType.INSTANT);
        ids.forEach((id, type) -> {
            items.deleteMany(new BsonDocument());
            insert("{_id: " + id + "}");
            Table table = describe();
            List<Row> rows = Sources.scan(source, table);

            assertThat(table.key()).as(id).containsExactly(table.indexOf("_id"));
            assertThat(table.columns().get(table.indexOf("_id")).type()).isEqualTo(type);
            assertThat(source.read(Recording.whole(table), table.key(), rows))
                    .hasSize(1)
                    .isEqualTo(rows);
        });
    }

    @Test
    void f49IdsOfMixedTypesAreAllScannedAndToldApart() {
        insert(
                "{_id: 8}",
                "{_id: 8.5}",
                "{_id: '8'}",
                "{_id: {$oid: '65a1b2c3d4e5f60718293a4b'}}",
                "{_id: '65a1b2c3d4e5f60718293a4b'}",
                "{_id: {$date: '2026-01-02T03:04:05Z'}}",
                "{_id: {k: 8}}",
                "{_id: {k: '8'}}",
                "{_id: null}",
                "{_id: true}",
                "{_id: {$minKey: 1}}",
                "{_id: {$maxKey: 1}}");
        Table table = describe();
        List<Row> rows = Sources.scan(source, table);

        assertThat(rows)
                .extracting(row -> row.text(table.key().get(0)))
                .hasSize(12)
                .doesNotHaveDuplicates();
        assertThat(table.uniqueKeys()).containsExactly(List.of(table.indexOf("_id")));
        for (Row row : rows) {
            assertThat(source.read(Recording.whole(table), table.key(), List.of(row)))
                    .containsExactly(row);
        }
        Position start = source.end();
        items.deleteOne(Filters.eq("8"));
        items.updateOne(Filters.eq(8), Updates.set("v", 1));
        assertThat(toldSince(start, table)).containsExactly("-\"8\"", "{\"_id\":8,\"v\":1}");
    }

    @Test
    void anIdOfAnotherKindIsAChangeOfLayout() {
        insert("{_id: 8}");
        Table table = describe();
        Position start = source.end();
        insert("{_id: '8'}");
        insert("{_id: 9}");

        assertThat(toldSince(start, table)).containsExactly("LayoutChanged");
        assertThatThrownBy(() -> Sources.scan(source, table)).isInstanceOf(UnavailableException.class);
        assertThat(Sources.scan(source, describe())).hasSize(3);
    }

    @Test
    void refusesADoubleAndADecimalWithOneText() {
        insert("{_id: 0.1}");
        Table table = describe();
        try (Recording log = Sources.follow(source, source.end(), table)) {
            insert("{_id: {$numberDecimal: '0.1'}}");

            assertThat(log.failure()).isInstanceOf(RefusedException.class).hasMessageContaining("the _id 0.1");
        }
        assertThatThrownBy(() -> Sources.scan(source, table)).isInstanceOf(RefusedException.class);
    }

    @Test
    void f06ScansInTheOrderOfTheCollectionsCollation() {
        Collation ignoringCase = Collation.builder()
                .locale("en")
                .collationStrength(CollationStrength.SECONDARY)
                .build();
        database.database().createCollection("item", new CreateCollectionOptions().collation(ignoringCase));
        insert("{_id: 'Dog'}", "{_id: 'ant'}", "{_id: 'eel'}", "{_id: 'cat'}", "{_id: 'Bee'}");
        Table table = describe();

        assertThat(Sources.scan(source, table))
                .extracting(row -> row.text(0))
                .containsExactly("ant", "Bee", "cat", "Dog", "eel");
        Position start = source.end();
        items.updateOne(Filters.eq("ANT"), Updates.set("v", 1));
        items.deleteOne(Filters.eq("ANT"));
        insert("{_id: 'Ant'}");
        assertThat(toldSince(start, table)).endsWith("-ant", "{\"_id\":\"Ant\"}");
    }

    @Test
    void scansAClusteredCollection() {
        database.database()
                .runCommand(Document.parse("{create: 'item', clusteredIndex: {key: {_id: 1}, unique: true}}"));
        insert("{_id: 3}", "{_id: 'a'}", "{_id: 1}", "{_id: 2}", "{_id: 'b'}");

        assertThat(Sources.scan(source, describe()))
                .extracting(row -> row.text(0))
                .containsExactly("1", "2", "3", "a", "b");
    }

    @Test
    void reportsUniqueIndexesOnNamedFields() {
        insert("{_id: 1, email: 'a', login: {name: 'b'}}");
        items.createIndex(Indexes.ascending("email"), new IndexOptions().unique(true));
        items.createIndex(Indexes.ascending("login.name"), new IndexOptions().unique(true));
        items.createIndex(Indexes.ascending("city"));
        Table table = describe("city", "login.name");

        assertThat(table.uniqueKeys()).containsExactly(table.key(), List.of(table.indexOf("login.name")));
    }
}
