package dev.instep.source.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.contracts.source.Recording;
import dev.instep.kit.PostgresServer.Version;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each type's bytes, by the log and by a scan, on a database whose own settings are all unusual. */
@ParameterizedClass
@EnumSource(Version.class)
class ValuesTest {
    /** The type, a constant of it, and the cell. */
    private static final String VALUES = """
            int2 | -32768 | NUMBER -32768
            int8 | 9223372036854775807 | NUMBER 9223372036854775807
            oid | 4000000000 | NUMBER 4000000000
            bool | 'yes' | BOOLEAN true
            bool | false | BOOLEAN false
            numeric(8,3) | 12.5 | NUMBER 12.500
            numeric | 4e-8 | NUMBER 0.00000004
            numeric | 1e30 | NUMBER 1000000000000000000000000000000
            numeric | 'NaN' | TEXT NaN
            numeric | '-Infinity' | TEXT -Infinity
            float4 | 7.654321 | NUMBER 7.654321
            float4 | 1e10 | NUMBER 10000000000
            float8 | 0.1::float8 + 0.2::float8 | NUMBER 0.30000000000000004
            float8 | 0.00001 | NUMBER 0.00001
            float8 | 1.5e300 | NUMBER 1.5e+300
            float8 | 'NaN' | TEXT NaN
            float8 | 'Infinity' | TEXT Infinity
            text | 'é"仓🧺' | TEXT é"仓🧺
            text | NULL | NULL
            char(3) | 'abc' | TEXT abc
            uuid | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' | TEXT a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            bytea | '\\x415c7a' | BINARY A\\z
            bytea | '' | BINARY
            blob | '\\x42' | BINARY B
            date | '2026-01-02' | TEMPORAL 2026-01-02
            date | '0001-12-31 BC' | TEMPORAL 0000-12-31
            date | '12345-06-07' | TEMPORAL +12345-06-07
            date | 'infinity' | TEXT infinity
            time | '24:00' | TEMPORAL 24:00:00
            time | '03:04:05.000060' | TEMPORAL 03:04:05.00006
            timestamp | '2025-03-30 02:30:00.120' | TEMPORAL 2025-03-30T02:30:00.12
            timestamp | '0044-03-15 12:00 BC' | TEMPORAL -0043-03-15T12:00:00
            timestamptz | '2025-10-26 02:30+02' | TEMPORAL 2025-10-26T00:30:00Z
            timestamptz | '0044-03-15 12:00:00.5+00 BC' | TEMPORAL -0043-03-15T12:00:00.5Z
            timestamptz | '-infinity' | TEXT -infinity
            timetz | '03:04+05:30' | TEXT 03:04:00+05:30
            interval | '14 months 3 hours' | TEXT 1 year 2 mons 03:00:00
            json | '{ "b" : [1.50, "\\u00e9 \\/\\n"], "a":"\\ud800" }' | JSON {"b":[1.50,"é /\\n"],"a":"\\ud800"}
            jsonb | '{"b": 1e2, "a": {"c": "x \\" y"}}' | JSON {"a":{"c":"x \\" y"},"b":100}
            jsonb | 'null' | JSON null
            int[] | '{}' | JSON []
            int[] | '[0:1][1:2]={{1,NULL},{3,4}}' | JSON [[1,null],[3,4]]
            text[] | ARRAY['a b', 'NULL', NULL, '', '"\\{,'] | JSON ["a b","NULL",null,"","\\"\\\\{,"]
            float8[] | '{1e-5,NaN}' | JSON [0.00001,"NaN"]
            bool[] | '{t,f}' | JSON [true,false]
            bytea[] | ARRAY['\\x00ff'::bytea] | JSON ["AP8="]
            timestamptz[] | '{"2026-01-02 03:04:05+01",infinity}' | JSON ["2026-01-02T02:04:05Z","infinity"]
            jsonb[] | ARRAY['{"a": "b"}'::jsonb] | JSON [{"a":"b"}]
            box[] | '{(1,1),(0,0);(2,2),(0,0)}' | JSON ["(1,1),(0,0)","(2,2),(0,0)"]
            mood | 'it''s' | TEXT it's
            mood[] | '{sad}' | JSON ["sad"]
            price | 3 | NUMBER 3.00
            price[] | '{3}' | JSON [3.00]
            numbers[] | '{"{1,2}","{3}"}' | JSON [[1,2],[3]]
            pair | ROW(1, 'sad') | TEXT (1,sad)
            tstzrange | '[2026-01-02 00:00+01,)' | TEXT ["2026-01-01 23:00:00+00",)
            inet | '10.0.0.1' | TEXT 10.0.0.1
            bit(3) | B'101' | TEXT 101
            point | '(0.5,2)' | TEXT (0.5,2)
            int2vector | '1 2' | TEXT 1 2
            regclass | 'item' | TEXT public.item
            """;

    /** The type of a key, and its values in the database's order. */
    private static final String KEYS = """
            citext | 'ant' | 'Bee' | 'cat' | 'Dog'
            text | '' | '?' | '\\' | 'it''s' | '{d}'
            timestamptz | '-infinity' | '0044-03-15 BC' | '0001-01-01 BC' | '2026-01-02 03:04:05.678' | '12345-01-01'
            date | '0044-03-15 BC' | '2026-01-02' | 'infinity'
            float4 | '-Infinity' | 1e-10 | 0.7 | 1e30 | 'NaN'
            numeric | -0.5 | 1.50 | 'NaN'
            bytea | '' | '\\x00' | '\\xff27'
            mood | 'sad' | 'it''s'
            bool | false | true
            jsonb | '1' | '{"a": 1}'
            inet | '10.0.0.1' | '10.0.0.2'
            """;

    private static final String[] TYPES = {
        "CREATE TYPE mood AS ENUM ('sad', 'it''s')",
        "CREATE TYPE pair AS (n int, m mood)",
        "CREATE DOMAIN price AS numeric(6,2) CHECK (VALUE > 0)",
        "CREATE DOMAIN numbers AS int[]",
        "CREATE DOMAIN blob AS bytea",
        "CREATE EXTENSION citext"
    };

    @Parameter
    Version version;

    @Test
    void f44GivesEachValueTheSameLiteralBytesByLogAndScan() {
        List<List<String>> cases = cases(VALUES);
        try (Rig rig = new Rig(version, TYPES)) {
            Stream.of(
                            "TimeZone = 'Asia/Tokyo'",
                            "DateStyle = 'German'",
                            "IntervalStyle = sql_standard",
                            "extra_float_digits = -3",
                            "bytea_output = escape")
                    .forEach(setting ->
                            rig.database.server().execute("ALTER ROLE " + rig.database.user() + " SET " + setting));
            rig.database.execute(IntStream.range(0, cases.size())
                    .mapToObj(i -> "c" + i + " " + cases.get(i).get(0))
                    .collect(joining(", ", "CREATE TABLE item (", ", id int PRIMARY KEY)")));
            rig.prepare();
            rig.database.execute(cases.stream()
                    .map(each -> each.get(1))
                    .collect(joining(", ", "INSERT INTO item VALUES (", ", 1)")));

            Row logged = rig.changes().get(0).after();
            assertThat(IntStream.range(0, cases.size()).mapToObj(i -> (logged.kind(i) + " " + logged.text(i)).strip()))
                    .containsExactlyElementsOf(
                            cases.stream().map(each -> each.get(2)).toList());
            try (Source another = Rig.open(rig.database.url())) {
                assertThat(another.scan(Recording.whole(rig.table), null, 10).rows())
                        .containsExactly(logged);
            }
        }
    }

    @Test
    void f06ScansAndReadsByEveryKindOfKey() {
        try (Rig rig = new Rig(version, TYPES)) {
            for (List<String> each : cases(KEYS)) {
                int count = each.size() - 1;
                rig.database.execute(
                        "DROP TABLE IF EXISTS item",
                        "CREATE TABLE item (id " + each.get(0) + ", part int, place int, PRIMARY KEY (id, part))",
                        IntStream.range(0, 2 * count)
                                .mapToObj(i -> "(" + each.get(1 + i / 2) + ", " + i % 2 + ", " + i + ")")
                                .collect(joining(", ", "INSERT INTO item VALUES ", "")));
                rig.table = rig.source.describe("item", List.of());

                List<Row> rows = rig.scan(1);
                assertThat(rows.stream().map(row -> Integer.valueOf(row.text(2))))
                        .as(each.get(0))
                        .containsExactlyElementsOf(
                                IntStream.range(0, 2 * count).boxed().toList());
                List<Row> asked = new ArrayList<>(rows);
                asked.add(
                        1,
                        new RowBuilder()
                                .add(Cell.TEXT, "2026-13-45")
                                .add(0)
                                .add(0)
                                .build());
                for (List<Integer> columns : List.of(List.of(0), List.of(0, 1))) {
                    assertThat(rig.source.read(Recording.whole(rig.table), columns, asked))
                            .as(each.get(0))
                            .containsExactlyInAnyOrderElementsOf(rows);
                }
            }
        }
    }

    private static List<List<String>> cases(String lines) {
        return lines.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
    }
}
