package dev.instep.sqlserver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.contracts.source.Recording;
import dev.instep.source.sqlserver.value.SqlType;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import dev.instep.sqlserver.standin.Database;
import dev.instep.sqlserver.standin.StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each type's bytes, which a poll, a scan and a read must agree on. */
class ValuesTest {
    private final Database database = Database.create();
    private final Source source = database.open();

    private record Case(String type, String constant, Cell kind, String text) {}

    private static final String WIDE = "x".repeat(1023) + "🧺é\\\n";
    private static final List<Case> CASES = List.of(
            new Case("bit", "1", Cell.BOOLEAN, "true"),
            new Case("tinyint", "255", Cell.NUMBER, "255"),
            new Case("smallint", "-32768", Cell.NUMBER, "-32768"),
            new Case("bigint", "9223372036854775807", Cell.NUMBER, "9223372036854775807"),
            new Case("decimal(38,3)", "12.5", Cell.NUMBER, "12.500"),
            new Case("decimal(12,12)", "-0.000000000001", Cell.NUMBER, "-0.000000000001"),
            new Case("money", "3", Cell.NUMBER, "3.0000"),
            new Case("real", "0.5", Cell.NUMBER, "0.5"),
            new Case("float", "1e21", Cell.NUMBER, "1e+21"),
            new Case("date", "'0001-01-01'", Cell.TEMPORAL, "0001-01-01"),
            new Case("time", "'03:04:05.0000006'", Cell.TEMPORAL, "03:04:05.0000006"),
            new Case("datetime", "'2026-03-29T02:30:05.003'", Cell.TEMPORAL, "2026-03-29T02:30:05.003"),
            new Case("smalldatetime", "'2026-01-02T03:04:00'", Cell.TEMPORAL, "2026-01-02T03:04:00"),
            new Case("datetime2", "'1582-10-10T03:04:05.12'", Cell.TEMPORAL, "1582-10-10T03:04:05.12"),
            new Case("datetimeoffset", "'2026-01-02T03:04:05.5+05:30'", Cell.TEMPORAL, "2026-01-01T21:34:05.5Z"),
            new Case("varchar(20)", Database.text("it's é\\\n"), Cell.TEXT, "it's é\\\n"),
            new Case("nvarchar(20)", Database.text("仓🧺?"), Cell.TEXT, "仓🧺?"),
            new Case("nvarchar(max)", Database.text(WIDE), Cell.TEXT, WIDE),
            new Case("text", "'old'", Cell.TEXT, "old"),
            new Case("xml", "'<a/>'", Cell.TEXT, "<a/>"),
            new Case("hierarchyid", "'/1/2.5/'", Cell.TEXT, "/1/2.5/"),
            new Case(
                    "uniqueidentifier",
                    "'6F9619FF-8B86-D011-B42D-00C04FC964FF'",
                    Cell.TEXT,
                    "6f9619ff-8b86-d011-b42d-00c04fc964ff"),
            new Case("binary(2)", "0x4100", Cell.BINARY, "A\0"),
            new Case("varbinary(9)", "0x41", Cell.BINARY, "A"),
            new Case("varbinary(max)", "0x" + "42".repeat(3000), Cell.BINARY, "B".repeat(3000)));

    @AfterEach
    void close() {
        source.close();
        database.close();
    }

    @Test
    void everyTypeHasOneRenderingAndIsFoundByIt() {
        database.table(
                "sample",
                1,
                Stream.concat(
                                Stream.of("id int"),
                                IntStream.range(0, CASES.size())
                                        .mapToObj(i ->
                                                "c" + i + " " + CASES.get(i).type()))
                        .toArray(String[]::new));
        Table table = source.describe("sample", List.of());
        Selection whole = Recording.whole(table);
        List<Row> polled = poll(
                source,
                table,
                () -> database.commit(
                        CASES.stream()
                                .map(Case::constant)
                                .collect(joining(", ", "INSERT INTO sample VALUES (1, ", ")")),
                        "INSERT INTO sample (id) VALUES (2)"));
        assertThat(source.scan(whole, null, 10).rows()).isEqualTo(polled);
        for (int column = 1; column <= CASES.size(); column++) {
            Case expected = CASES.get(column - 1);
            assertThat(polled.get(0).kind(column)).as(expected.type()).isEqualTo(expected.kind());
            assertThat(polled.get(0).text(column)).as(expected.type()).isEqualTo(expected.text());
            assertThat(polled.get(1).kind(column)).as(expected.type()).isEqualTo(Cell.NULL);
            assertThat(source.read(whole, List.of(column), polled))
                    .as(expected.type())
                    .containsExactly(polled.get(0));
            for (String unfit : List.of("'; DROP TABLE sample --", "2026-02-30", "1e999")) {
                RowBuilder row = new RowBuilder();
                table.columns().forEach(each -> row.add(Cell.TEXT, unfit));
                assertThat(source.read(whole, List.of(column), List.of(row.build())))
                        .as(expected.type())
                        .isEmpty();
            }
        }
    }

    @Test
    void f06PagesACompositeKeyInTheServersOrder() {
        database.table("pet", 2, "kind varchar(10)", "born datetime");
        database.commit(
                "INSERT INTO pet VALUES ('cat', '2026-01-01T00:00:00.007'), ('Dog', '2026-01-01T00:00:00'),"
                        + " ('cat', '2026-01-01T00:00:00.003'), ('Bee', '2026-01-01T00:00:00'), ('ant', '2026-01-01T00:00:00')");
        Selection whole = Recording.whole(source.describe("dbo.PET", List.of()));
        List<String> seen = new ArrayList<>();
        String cursor = null;
        do {
            Chunk chunk = source.scan(whole, cursor, 1);
            chunk.rows().forEach(row -> seen.add(row.text(0) + row.text(1).substring(19)));
            cursor = chunk.next();
        } while (cursor != null);
        assertThat(seen).containsExactly("ant", "Bee", "cat.003", "cat.007", "Dog");
    }

    /** The stand-in has one order for all text, so it would not notice a Unicode constant here. */
    @Test
    void f06ANarrowKeyIsComparedInItsOwnCollation() {
        Row key = new RowBuilder().add(Cell.TEXT, "a-").build();
        assertThat(SqlType.parse("varchar(10) COLLATE SQL_Latin1_General_CP1_CI_AS")
                        .value()
                        .literal(key, 0))
                .isEqualTo(
                        "CAST(CAST(0x61002d00 AS nvarchar(4000)) COLLATE SQL_Latin1_General_CP1_CI_AS AS varchar(8000))");
    }

    @Test
    void jsonIsCompactAndAHugeValueIsLeftOut() {
        try (StandIn standIn = new StandIn();
                Source newest = standIn.open()) {
            standIn.table("doc", 1, "id int", "body json", "big varbinary(max)");
            standIn.commit("INSERT INTO doc VALUES (1, '{ \"a\": [1.50, \"\\u00e9/\"] }', CAST(REPEAT('x', "
                    + (RowBuilder.MAX_VALUE_BYTES + 1) + ") AS varbinary))");
            Row row = newest.scan(Recording.whole(newest.describe("doc", List.of())), null, 1)
                    .rows()
                    .get(0);
            assertThat(row.kind(1)).isEqualTo(Cell.JSON);
            assertThat(row.text(1)).isEqualTo("{\"a\":[1.50,\"é/\"]}");
            assertThat(row.kind(2)).isEqualTo(Cell.OVERSIZE);
        }
    }

    private static List<Row> poll(Source source, Table table, Runnable writes) {
        try (Recording log =
                Recording.start(source, source.prepare(List.of(table), null), Recording.subscription(table))) {
            writes.run();
            return log.until(source.end()).stream()
                    .map(report -> ((Recording.Change) report).after())
                    .toList();
        }
    }
}
