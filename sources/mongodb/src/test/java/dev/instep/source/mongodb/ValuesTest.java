package dev.instep.source.mongodb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Updates;
import dev.instep.contracts.source.Recording;
import dev.instep.source.mongodb.bson.Bson;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;

/** Every BSON type has one rendering, as a cell and inside its document, from an insert, an update and a scan. */
class ValuesTest extends OneNode {
    /** Extended JSON, the kind of cell, and the JSON expected. */
    private static final String CASES = """
            {"$numberInt": "-2147483648"}                | NUMBER   | -2147483648
            {"$numberLong": "-9223372036854775808"}      | NUMBER   | -9223372036854775808
            {"$numberDouble": "3.0"}                     | NUMBER   | 3
            {"$numberDouble": "0.1"}                     | NUMBER   | 0.1
            {"$numberDouble": "-1.5E300"}                | NUMBER   | -1.5e+300
            {"$numberDouble": "NaN"}                     | TEXT     | "NaN"
            {"$numberDouble": "-Infinity"}               | TEXT     | "-Infinity"
            {"$numberDecimal": "12.500"}                 | NUMBER   | 12.500
            {"$numberDecimal": "-0.00000004"}            | NUMBER   | -0.00000004
            {"$numberDecimal": "-0.00"}                  | NUMBER   | 0.00
            {"$numberDecimal": "1.2E+3"}                 | NUMBER   | 1200
            {"$numberDecimal": "1E-20"}                  | NUMBER   | 0.00000000000000000001
            {"$numberDecimal": "9223372036854775808"}    | NUMBER   | 9223372036854775808
            {"$numberDecimal": "-12345678901234567890123456789.01234"} | NUMBER | -12345678901234567890123456789.01234
            {"$numberDecimal": "NaN"}                    | TEXT     | "NaN"
            {"$numberDecimal": "Infinity"}               | TEXT     | "Infinity"
            true                                         | BOOLEAN  | true
            null                                         | NULL     | null
            {"$undefined": true}                         | NULL     | null
            "é\\"仓\\u0000🧺"                            | TEXT     | "é\\"仓\\u0000🧺"
            {"$symbol": "s"}                             | TEXT     | "s"
            {"$oid": "65a1b2c3d4e5f60718293a4b"}         | TEXT     | "65a1b2c3d4e5f60718293a4b"
            {"$uuid": "00112233-4455-6677-8899-aabbccddeeff"} | TEXT | "00112233-4455-6677-8899-aabbccddeeff"
            {"$binary": {"base64": "AP8Q", "subType": "00"}} | BINARY | "AP8Q"
            {"$binary": {"base64": "AP8Q", "subType": "02"}} | BINARY | "AP8Q"
            {"$date": "2026-01-02T03:04:05.120Z"}        | TEMPORAL | "2026-01-02T03:04:05.12Z"
            {"$date": {"$numberLong": "-1"}}             | TEMPORAL | "1969-12-31T23:59:59.999Z"
            {"$date": {"$numberLong": "9223372036854775807"}} | TEMPORAL | "+292278994-08-17T07:12:55.807Z"
            {"$timestamp": {"t": 4000000000, "i": 2}}    | TEXT     | "Timestamp(4000000000, 2)"
            {"$regularExpression": {"pattern": "^a\\\\d", "options": "im"}} | TEXT | "/^a\\\\d/im"
            {"$code": "f()"}                             | TEXT     | "f()"
            {"$code": "f(x)", "$scope": {"x": 1}}        | TEXT     | "f(x)"
            {"$dbPointer": {"$ref": "c", "$id": {"$oid": "65a1b2c3d4e5f60718293a4b"}}} | TEXT | "DBPointer(c, 65a1b2c3d4e5f60718293a4b)"
            {"$minKey": 1}                               | TEXT     | "MinKey"
            {"$maxKey": 1}                               | TEXT     | "MaxKey"
            {"b": [1, [], {}], "é\\n": {"a": null}}      | JSON     | {"b":[1,[],{}],"é\\n":{"a":null}}
            """;

    @Test
    void rendersEveryType() {
        List<String[]> cases =
                CASES.lines().map(line -> line.split(" +\\| +", -1)).toList();
        database.createNumbered("item");
        Table table = describe("v");
        Position start = source.end();
        for (int id = 0; id < cases.size(); id++) {
            insert("{_id: " + id + ", v: " + cases.get(id)[0] + ", n: 0}");
        }
        List<String> inserted = toldSince(start, table);
        Position middle = source.end();
        items.updateMany(new BsonDocument(), Updates.set("n", 1));
        List<String> updated = toldSince(middle, table);
        List<Row> scanned = Sources.scan(source, table);

        for (int id = 0; id < cases.size(); id++) {
            String opening = "{\"_id\":" + id + ",\"v\":" + cases.get(id)[2] + ",\"n\":";
            assertThat(inserted.get(id)).isEqualTo(opening + "0}");
            assertThat(updated.get(id)).isEqualTo(opening + "1}");
            assertThat(scanned.get(id).text(table.document())).isEqualTo(opening + "1}");
            assertThat(scanned.get(id).kind(table.indexOf("v"))).as(opening).hasToString(cases.get(id)[1]);
        }
    }

    @Test
    void followsDottedPathsThroughDocumentsAndArrays() {
        insert("{_id: 1, a: {b: 'x'}, lines: [{sku: 1, tags: [{t: 'p'}, {t: 'q'}]}, 7, {}, {sku: 'two'}], s: 'text'}");
        String[] paths = {"a.b", "a.c", "s.length", "missing", "lines.sku", "lines.0.sku", "lines.9", "lines.tags.t"};
        Table table = describe(paths);

        assertThat(Sources.scan(source, table).get(0).toString())
                .startsWith(
                        "[NUMBER 1, TEXT x, NULL, NULL, NULL, JSON [1,\"two\"], NUMBER 1, NULL, JSON [\"p\",\"q\"], ");
    }

    @Test
    void replacesBytesThatAreNotUtf8() {
        String bson = new String(
                RawBsonDocument.parse("{_id: 1, v: 'a#b'}").getByteBuffer().array(), ISO_8859_1);
        byte[] bytes = bson.replace('#', (char) 0xFF).getBytes(ISO_8859_1);
        items.insertOne(new RawBsonDocument(bytes, 0, Bson.int32(bytes, 0)));
        Table table = describe("v");

        Row row = Sources.scan(source, table).get(0);
        assertThat(new String(row.bytes(), ISO_8859_1)).doesNotContain(String.valueOf((char) 0xFF));
        assertThat(row.text(table.document())).isEqualTo("{\"_id\":1,\"v\":\"a\uFFFDb\"}");
    }

    @Test
    void readsByAFieldWhateverItsType() {
        insert(
                "{_id: 1, v: '8'}",
                "{_id: 2, v: {$oid: '65a1b2c3d4e5f60718293a4b'}}",
                "{_id: 3, v: {$date: '2026-01-02T03:04:05.120Z'}}",
                "{_id: 4, v: {$numberDecimal: '0.10'}}",
                "{_id: 5, v: false}",
                "{_id: 6, v: {k: [1]}}",
                "{_id: 7, v: {$uuid: '00112233-4455-6677-8899-aabbccddeeff'}}",
                "{_id: 8, v: {$binary: {base64: 'AP8Q', subType: '00'}}}",
                "{_id: 9, v: '{\"$ne\": 1}'}");
        Table table = describe("v");

        for (Row row : Sources.scan(source, table)) {
            assertThat(source.read(Recording.whole(table), List.of(table.indexOf("v")), List.of(row)))
                    .containsExactly(row);
        }
    }
}
