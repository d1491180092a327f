package dev.instep.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.Recording.Change;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each value has the expected bytes from the log and from a scan, and finds its own row when looked up. */
@ParameterizedClass
@EnumSource(value = Setup.class, names = "MYSQL_84_GTID", mode = EnumSource.Mode.EXCLUDE)
class ValuesTest {
    private static final long SEED = 20_260_102;

    @Parameter
    Setup setup;

    /** A column's type, then pairs of an SQL expression and the text that it must give. */
    private record Case(String type, List<String> pairs) {}

    private static Case of(String type, String... pairs) {
        return new Case(type, List.of(pairs));
    }

    /** Values whose SQL is their text. */
    private static Case numbers(String type, String... values) {
        return new Case(
                type,
                Stream.of(values).flatMap(value -> Stream.of(value, value)).toList());
    }

    private static Case strings(String type, String... values) {
        return new Case(
                type,
                Stream.of(values)
                        .flatMap(value -> Stream.of("'" + value.replace("'", "''") + "'", value))
                        .toList());
    }

    @Test
    void f24Integers() {
        check(
                numbers("TINYINT UNSIGNED", "250", "0"),
                numbers("TINYINT", "-128", "127"),
                numbers("SMALLINT UNSIGNED", "65535"),
                numbers("SMALLINT", "-32768"),
                numbers("MEDIUMINT UNSIGNED", "16000000"),
                numbers("MEDIUMINT", "-8388608", "-1"),
                numbers("INT UNSIGNED", "4000000000"),
                numbers("INT", "-2147483648"),
                numbers("BIGINT UNSIGNED", "18000000000000000001", "18446744073709551615", "7"),
                numbers("BIGINT", "-9223372036854775808", "9223372036854775807"),
                numbers("INT(8) ZEROFILL", "42", "0"),
                numbers("BIGINT ZEROFILL", "42", "0"));
    }

    @Test
    void f25EnumAndSet() {
        String many = IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(","));
        check(
                of("ENUM('9','2','it''s')", "'9'", "9", "'2'", "2", "'it''s'", "it's", "'none'", ""),
                of(
                        "ENUM('a\\\\b','c,d','e\\nf',') unsigned')",
                        "1",
                        "a\\b",
                        "2",
                        "c,d",
                        "3",
                        "e\nf",
                        "4",
                        ") unsigned"),
                of(
                        "ENUM("
                                + IntStream.range(0, 300)
                                        .mapToObj(i -> "'l" + i + "'")
                                        .collect(joining(",")) + ")",
                        "300",
                        "l299"),
                of("SET('n','e','s','\"')", "'n,s'", "[\"n\",\"s\"]", "''", "[]", "8", "[\"\\\"\"]"),
                of("SET(" + many + ")", "'m63,m0'", "[\"m0\",\"m63\"]"));
    }

    @Test
    void aLabelThatTheCatalogCannotSpellIsNeverWrong() {
        try (Following item = new Following(
                setup.server(), "CREATE TABLE item (id INT PRIMARY KEY, e ENUM('a','🧺')) CHARSET utf8mb4")) {
            List<String> logged = item.after("INSERT INTO item VALUES (1, 'a'), (2, '🧺')");
            assertThat(logged.get(0)).isEqualTo("1,a");
            assertThat(logged.get(1)).isIn("2,?", "2,🧺");
            assertThat(item.scan(9)).extracting(Following::cells).containsExactly("1,a", "2,🧺");
        }
    }

    @Test
    void f26BitAndTinyint() {
        check(
                numbers("BIT(1)", "0", "1"), of("BIT(12)", "0x102", "258"),
                of("BIT(64)", "0xFFFFFFFFFFFFFFFF", "18446744073709551615", "5", "5"),
                        numbers("TINYINT(1)", "7", "0", "-1"));
    }

    @Test
    void f27ZeroDates() {
        check(
                strings("DATE", "0000-00-00", "2031-00-00", "9999-12-31", "0001-01-01", "2031-02-31"),
                of("DATETIME(6)", "0", "0000-00-00T00:00:00", "'2031-00-00 01:02:03.120'", "2031-00-00T01:02:03.12"),
                of("TIMESTAMP NULL", "0", "0000-00-00T00:00:00"),
                of("TIMESTAMP(3) NULL", "0", "0000-00-00T00:00:00"),
                numbers("YEAR", "0", "1901", "2155"),
                numbers("INT", "7"));
    }

    @Test
    void f28NegativeTime() {
        check(
                strings("TIME", "-838:59:59", "00:00:00", "700:00:00", "-00:00:01"),
                strings("TIME(1)", "-00:00:00.5", "-03:04:05.1", "700:00:00", "10:20:30.9"),
                strings("TIME(3)", "-00:00:00.5", "-03:04:05.006", "700:00:00", "00:00:10"),
                strings("TIME(6)", "-00:00:00.5", "-03:04:05.000006", "700:00:00", "838:59:58.999999"));
    }

    @Test
    void f29TimeZones() {
        setup.server().execute("SET GLOBAL time_zone = '+02:00'");
        try {
            check(
                    of(
                            "TIMESTAMP NULL",
                            "'2025-10-26 02:30:00'",
                            "2025-10-26T00:30:00Z",
                            "'2025-10-26 03:30:00'",
                            "2025-10-26T01:30:00Z"),
                    of(
                            "TIMESTAMP(5) NULL",
                            "'2038-01-19 05:14:07.00010'",
                            "2038-01-19T03:14:07.0001Z",
                            "'1970-01-01 02:00:01'",
                            "1970-01-01T00:00:01Z"),
                    of("DATETIME", "'2025-03-30 02:30:00'", "2025-03-30T02:30:00"),
                    of("DATETIME(2)", "'9999-12-31 23:59:50.90'", "9999-12-31T23:59:50.9"));
        } finally {
            setup.server().execute("SET GLOBAL time_zone = DEFAULT");
        }
    }

    @Test
    void f30Decimal() {
        check(
                numbers("DECIMAL(8,3)", "12.500", "-99999.999", "0.000"),
                of(
                        "DECIMAL(40,18)",
                        "0",
                        "0.000000000000000000",
                        "0.00000004",
                        "0.000000040000000000",
                        "-0.25",
                        "-0.250000000000000000"),
                numbers("DECIMAL(30,0)", "3", "-1000000000000000000", "0"),
                numbers("DECIMAL(4,4)", "0.0001", "-0.9999"),
                numbers("DECIMAL(65,30)", "9".repeat(35) + "." + "9".repeat(30)),
                numbers("DECIMAL(9,2) ZEROFILL", "1.50", "0.05"));
    }

    @Test
    void f31Floats() {
        check(
                of(
                        "FLOAT",
                        "7.654321",
                        "7.654321",
                        "0.7",
                        "0.7",
                        "3.4e38",
                        "3.4e+38",
                        "16777216",
                        "16777216",
                        "-0e0",
                        "0"),
                of("FLOAT(12,5)", "812.34567", "812.34564"),
                numbers("FLOAT ZEROFILL", "1.5"),
                numbers("DOUBLE", "0.30000000000000004", "1e+300", "-2.2250738585072014e-308", "100"),
                numbers("DOUBLE(10,2)", "0.1"));
    }

    @Test
    void f33CharacterSets() {
        check(
                strings("VARCHAR(9) CHARSET latin1", "€é", "\u0081"),
                strings("VARCHAR(9) CHARSET gbk", "仓库a"),
                strings("CHAR(9) CHARSET ucs2", "Ω"),
                strings("TEXT CHARSET utf8mb4", "🧺"),
                strings("TINYTEXT CHARSET utf8mb3", "é"),
                strings("ENUM('a','été') CHARSET latin1", "été"),
                strings("VARCHAR(9) CHARSET utf16", "🧺"),
                strings("VARCHAR(9) CHARSET utf16le", "🧺"),
                strings("CHAR(9) CHARSET utf32", "🧺é"),
                strings("LONGTEXT CHARSET cp1251", "Жук"));
    }

    @Test
    void f33EveryCharacterSetGivesWhatSelectGives() {
        List<String> charsets =
                setup.server().query("SELECT CHARACTER_SET_NAME FROM information_schema.CHARACTER_SETS").stream()
                        .map(row -> row.get(0))
                        .filter(name -> !name.equals("binary"))
                        .toList();
        String sample = IntStream.concat(
                        IntStream.range(0x20, 0x2800),
                        IntStream.concat(
                                IntStream.range(0x3000, 0xD800).filter(c -> c % 7 == 0),
                                IntStream.of(0xFF5E, 0xFF76, 0xFFE5, 0x1F9FA)))
                .mapToObj(Character::toString)
                .collect(joining());
        String hex = HexFormat.of().formatHex(sample.getBytes(UTF_8));
        try (Following item = new Following(
                setup.server(),
                charsets.stream()
                        .map(name -> "c" + name + " MEDIUMTEXT CHARSET " + name)
                        .collect(joining(",", "CREATE TABLE item (id INT PRIMARY KEY,", ")")))) {
            Row logged = ((Change) item.reports(
                                    "SET sql_mode = '', @s = _utf8mb4 X'" + hex + "'",
                                    "INSERT INTO item VALUES (1" + ", @s".repeat(charsets.size()) + ")")
                            .get(0))
                    .after();
            List<String> selected = item.database.query("SELECT * FROM item").get(0);

            assertThat(IntStream.range(0, charsets.size())
                            .filter(i -> !logged.text(i + 1).equals(selected.get(i + 1)))
                            .mapToObj(charsets::get))
                    .isEmpty();
            assertThat(item.scan(9).equals(List.of(logged))).isTrue();
        }
    }

    @Test
    void paddingBinaryAndGeometry() {
        check(
                of("CHAR(5)", "'a  '", "a", "' '", ""),
                strings("VARCHAR(5)", "a  ", ""),
                strings("CHAR(255) CHARSET utf8mb4", "🧺".repeat(255)),
                strings("VARCHAR(300) CHARSET latin1", "x".repeat(300)),
                of("BINARY(4)", "0x0100", "0x01000000", "''", "0x00000000", "0x20202020", "0x20202020"),
                of("VARBINARY(4)", "0xFF00", "0xff00"),
                of("TINYBLOB", "0x00", "0x00"),
                of("BLOB", "''", "0x"),
                of("LONGBLOB", "0xC328", "0xc328"),
                of("POINT", "POINT(1, 2)", "0x000000000101000000000000000000f03f0000000000000040"),
                of(
                        "GEOMETRYCOLLECTION",
                        "ST_GeomFromText('GEOMETRYCOLLECTION(POINT(0 0))')",
                        "0x00000000010700000001000000010100000000000000000000000000000000000000"));
    }

    @Test
    void f34Json() {
        String large = "x".repeat(100_000);
        check(of(
                "JSON",
                "'{\"a\": [1, -70000, 4294967296, 18446744073709551615, true, null, {}], \"b\": \"\\\\u00e9\\\\n\\\\u001f/\"}'",
                "{\"a\":[1,-70000,4294967296,18446744073709551615,true,null,{}],\"b\":\"é\\n\\u001f/\"}",
                "'null'",
                "null",
                "NULL",
                "NULL",
                "' \"a b\" '",
                "\"a b\"",
                "'1.5'",
                "1.5",
                "JSON_OBJECT('d', CAST(12.5 AS DECIMAL(8,3)), 't', CAST('2026-01-02 03:04:05.12' AS DATETIME(6)))",
                "{\"d\":12.500,\"t\":\"2026-01-02 03:04:05.120000\"}",
                "JSON_ARRAY(CAST('-00:00:00.5' AS TIME(6)), DATE '2026-01-02')",
                "[\"-00:00:00.500000\",\"2026-01-02\"]",
                "JSON_ARRAY(70000, '" + large + "', -5, false)",
                "[70000,\"" + large + "\",-5,false]"));
    }

    @Test
    void f34JsonEditsAndNumbersAgreeOnBothPaths() {
        Random random = new Random(SEED);
        String doubles = Stream.concat(
                        Stream.of(
                                0d,
                                -0d,
                                1d,
                                1e15,
                                1e14,
                                1e-15,
                                1e-16,
                                1234567890123456.5,
                                Math.PI * 1e16,
                                Double.MIN_VALUE,
                                Math.PI * 1e-15),
                        Stream.generate(() -> (random.nextBoolean() ? random.nextGaussian() : random.nextInt(999))
                                        * Math.pow(10, random.nextInt(60) - 30))
                                .limit(500))
                .map(Object::toString)
                .collect(joining(",", "'[", "]'"));
        try (Following item = new Following(setup.server(), "CREATE TABLE item (id INT PRIMARY KEY, doc JSON)")) {
            item.after("INSERT INTO item VALUES (1, '{\"a\": \"a long text\", \"b\": [1, 2], \"c\": 3}')");
            assertThat(item.after(
                            "UPDATE item SET doc = JSON_SET(doc, '$.a', 'x')",
                            "UPDATE item SET doc = JSON_REMOVE(doc, '$.b[0]')"))
                    .containsExactly("1,{\"a\":\"x\",\"b\":[1,2],\"c\":3}", "1,{\"a\":\"x\",\"b\":[2],\"c\":3}");
            for (String document : List.of(
                    doubles,
                    "JSON_ARRAY(CAST(REPEAT('a', 99) AS BINARY), CAST(REPEAT('b', 57) AS BINARY), CAST(-0.5 AS DECIMAL(30, 20)))")) {
                assertThat(item.after("UPDATE item SET doc = " + document)
                                .get(0)
                                .split(",", -1))
                        .as("seed %d", SEED)
                        .containsExactly(Following.cells(item.scan(9).get(0)).split(",", -1));
            }
        }
    }

    @Test
    void typesOfOneServer() {
        if (setup == Setup.MARIADB) {
            check(
                    strings(
                            "UUID",
                            "123e4567-e89b-12d3-a456-426614174000",
                            "f47ac10b-58cc-4372-a567-0e02b2c3d479",
                            "00000000-0000-0000-0000-000000000000",
                            "018f4e2a-7b3c-7def-8123-456789ab0000"),
                    strings(
                            "INET6",
                            "::",
                            "::1",
                            "2001:db8::",
                            "::ffff:1.2.3.4",
                            "::1.2.3.4",
                            "1::2:3:4:5:6:7",
                            "1:2:3:4:5:6:7:8",
                            "1::2:0:0:3:4"),
                    strings("INET4", "10.0.0.0", "255.1.2.3"));
        } else if (setup == Setup.MYSQL_9) {
            check(of("VECTOR(3)", "STRING_TO_VECTOR('[1, 0.7, -2e10]')", "[1,0.7,-20000000000]"));
        } else {
            check(of("ENUM('a','b') CHARSET binary", "'b'", "b"));
        }
    }

    @Test
    void generatedInvisibleAndHiddenColumns() {
        String hidden = setup == Setup.MARIADB ? "UNIQUE (note)" : "UNIQUE ((qty * 2))";
        try (Following item = new Following(
                setup.server(),
                "CREATE TABLE item (id INT PRIMARY KEY, qty INT, v INT AS (qty + 1) VIRTUAL, s INT AS (qty + 2) STORED, i INT DEFAULT 9 INVISIBLE, note TEXT, "
                        + hidden + ")")) {
            assertThat(item.after(
                            "INSERT INTO item (id, qty, note) VALUES (1, 5, 'n')",
                            "UPDATE item SET note = 'm'",
                            "UPDATE item SET qty = 6"))
                    .containsExactly("1,5,6,7,9,n", "1,5,6,7,9,m", "1,6,7,8,9,m");
            assertThat(item.scan(9)).extracting(Following::cells).containsExactly("1,6,7,8,9,m");
        }
    }

    @Test
    void f06KeysOfEveryTypeAreScannedInTheDatabasesOrder() {
        List<Case> keys = new ArrayList<>(List.of(
                strings("VARCHAR(9) COLLATE utf8mb4_general_ci", "ant", "Bee", "cat", "Dog"),
                strings("CHAR(9) COLLATE latin1_german1_ci", "", "ä", "B", "é"),
                numbers(
                        "BIGINT UNSIGNED",
                        "9223372036854775807",
                        "9223372036854775808",
                        "18446744073709551614",
                        "18446744073709551615"),
                strings("ENUM('z','2','a')", "z", "2", "a"),
                of("SET('z','a')", "0", "[]", "1", "[\"z\"]", "2", "[\"a\"]", "3", "[\"z\",\"a\"]"),
                numbers("BIT(64)", "0", "2", "256", "18446744073709551614", "18446744073709551615"),
                numbers("FLOAT", "-0.1", "0.1", "0.7", "7.654321"),
                numbers("DECIMAL(30,2)", "-1.00", "1000000000000000000000.01", "1000000000000000000000.02"),
                numbers("YEAR", "0", "1999", "2000"),
                of("VARBINARY(3)", "''", "0x", "0x00", "0x00", "0x7F", "0x7f", "0x80", "0x80"),
                strings("TIME(1)", "-100:00:00", "-00:00:00.5", "09:00:00", "100:00:00"),
                strings("DATE", "0000-00-00", "2031-00-00", "2031-02-31", "2031-03-01"),
                of(
                        "TIMESTAMP(1)",
                        "0",
                        "0000-00-00T00:00:00",
                        "'2026-01-01 02:00:00'",
                        "2026-01-01T00:00:00Z",
                        "'2026-01-01 02:00:00.1'",
                        "2026-01-01T00:00:00.1Z")));
        if (setup == Setup.MARIADB) {
            keys.add(strings("UUID", "ffffffff-0000-1000-8000-000000000001", "00000000-0000-1000-8000-000000000002"));
            keys.add(strings("INET6", "::9", "::10", "f::"));
        }
        for (Case key : keys) {
            try (Following item = new Following(
                    setup.server(), "CREATE TABLE item (k " + key.type() + " NOT NULL, n INT, PRIMARY KEY (k, n))")) {
                List<String> values = new ArrayList<>();
                List<String> expected = new ArrayList<>();
                for (int i = 0; i < key.pairs().size() * 3 / 2; i++) {
                    values.add("(" + key.pairs().get(i / 3 * 2) + "," + i % 3 + ")");
                    expected.add(key.pairs().get(i / 3 * 2 + 1) + "," + i % 3);
                }
                item.database.execute(
                        "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+02:00'",
                        "INSERT INTO item VALUES " + String.join(",", values));

                List<Row> rows = item.scan(2);
                assertThat(rows).as(key.type()).extracting(Following::cells).isEqualTo(expected);
                assertThat(item.source.read(Recording.whole(item.table), List.of(0, 1), rows))
                        .as(key.type())
                        .containsExactlyInAnyOrderElementsOf(rows);
                assertThat(item.source.read(Recording.whole(item.table), List.of(0), rows))
                        .as(key.type())
                        .containsExactlyInAnyOrderElementsOf(rows);
                List<Row> strangers = Stream.of(
                                "🧺'",
                                "9999-12-31T00:00:00Z",
                                "2199-02-30T00:00:00Z",
                                "2031-13-01",
                                "1e999",
                                "999:00:00",
                                "-7",
                                ":::")
                        .map(text -> new RowBuilder()
                                .add(Cell.TEXT, text)
                                .end(Cell.ABSENT)
                                .build())
                        .toList();
                assertThat(item.source.read(Recording.whole(item.table), List.of(0), strangers))
                        .as(key.type())
                        .isEmpty();
            }
        }
    }

    /** Puts the cases side by side in one table, so that a value of the wrong width spoils the next. */
    private void check(Case... cases) {
        int rows =
                Stream.of(cases).mapToInt(each -> each.pairs().size() / 2).max().orElseThrow() + 1;
        try (Following item = new Following(
                setup.server(),
                IntStream.range(0, cases.length)
                        .mapToObj(i -> "c" + i + " " + cases[i].type())
                        .collect(joining(", ", "CREATE TABLE item (id INT PRIMARY KEY, ", ")")))) {
            String insert = IntStream.range(0, rows)
                    .mapToObj(row -> "(" + line(cases, row, 0) + ")")
                    .collect(joining(",", "INSERT INTO item VALUES ", ""));
            List<String> expected = IntStream.range(0, rows)
                    .mapToObj(row -> line(cases, row, 1))
                    .toList();

            assertThat(item.after("SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+02:00'", insert))
                    .as("from the log")
                    .isEqualTo(expected);
            List<Row> scanned = item.scan(100);
            assertThat(scanned).as("from a scan").extracting(Following::cells).isEqualTo(expected);
            for (int i = 0; i < cases.length; i++) {
                int column = i + 1;
                if (!cases[i].type().matches("JSON|VECTOR.*")) {
                    assertThat(item.source.read(Recording.whole(item.table), List.of(column), scanned))
                            .as("read by " + cases[i].type())
                            .containsExactlyInAnyOrderElementsOf(scanned.stream()
                                    .filter(row -> row.kind(column) != Cell.NULL)
                                    .toList());
                }
            }
        }
    }

    private static String line(Case[] cases, int row, int side) {
        return row
                + Stream.of(cases)
                        .map(each -> ","
                                + (row * 2 < each.pairs().size() ? each.pairs().get(row * 2 + side) : "NULL"))
                        .collect(joining());
    }
}
