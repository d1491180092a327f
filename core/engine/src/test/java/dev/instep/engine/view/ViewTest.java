package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.engine.key.RowId;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import dev.instep.spi.target.Entry;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewTest {
    private static final Table TABLE = new Table(
            "shop.item",
            List.of(
                    new Column("id", ColumnType.INTEGER, false, "int"),
                    new Column("name", ColumnType.TEXT, true, "text"),
                    new Column("code", ColumnType.BINARY, true, "blob"),
                    new Column("at", ColumnType.DATETIME, true, "datetime"),
                    new Column("tags", ColumnType.JSON, true, "json")),
            List.of(0),
            List.of(),
            List.of(),
            Table.NO_DOCUMENT);

    private static View view(ViewKind kind, String key, String member, String score) {
        return new ViewCompiler(new ViewSpec("v", "item", kind, key, member, score, List.of(), null, false))
                .compile(TABLE);
    }

    private static Row row(String name, String at) {
        RowBuilder row = new RowBuilder().add(7).add(Cell.TEXT, name).add(Cell.BINARY, "\n?");
        return (at == null ? row.end(Cell.NULL) : row.add(Cell.TEMPORAL, at))
                .add(Cell.JSON, "[\"a\\\"\",1.50,null,{\"k\":[2]},1.50]")
                .build();
    }

    @Test
    void writesARowAsCompactJsonUnderAnEscapedKey() {
        Entry entry = view(ViewKind.JSON, "i:{name}:{code}:{id}", null, null)
                .entries(row("a:\"é%", null))
                .get(0);
        assertThat(new String(entry.key(), UTF_8)).isEqualTo("i:a%3A\"é%25:0a3f:7");
        assertThat(new String(entry.value(), UTF_8))
                .isEqualTo(
                        "{\"id\":7,\"name\":\"a:\\\"é%\",\"code\":\"Cj8=\",\"at\":null,\"tags\":[\"a\\\"\",1.50,null,{\"k\":[2]},1.50]}");
    }

    @Test
    void aHashLeavesNullsOut() {
        Entry entry = view(ViewKind.HASH, "i:{id}", null, null)
                .entries(row("a\"", null))
                .get(0);
        assertThat(Records.fields(entry.value()))
                .containsOnlyKeys("id", "name", "code", "tags")
                .containsEntry("name", "a\"")
                .containsEntry("code", "Cj8=");
    }

    @Test
    void anArrayGivesEachElementOnce() {
        assertThat(view(ViewKind.SET, "tags", "tags", null).entries(row("", null)))
                .extracting(entry -> new String(entry.member(), UTF_8))
                .containsExactly("a\"", "1.50", "{\"k\":[2]}");
    }

    @Test
    void aNullPlaceholderOrScoreLeavesTheRowOut() {
        assertThat(view(ViewKind.COUNT, "n:{at}", null, null).entries(row("", null)))
                .isEmpty();
        assertThat(view(ViewKind.ZSET, "z", "id", "at").entries(row("", null))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2026-01-02T03:04:05.12,1767323045120",
        "1969-12-31T23:59:59.9999Z,-1",
        "1970-01-02,86400000",
        "-100:00:01.5,-360001500"
    })
    void aTimeScoresInMilliseconds(String time, double score) {
        assertThat(Entry.unpackScore(view(ViewKind.ZSET, "z", "id", "at")
                        .entries(row("", time))
                        .get(0)
                        .value()))
                .isEqualTo(score);
    }

    @Test
    void setsAsideWhatItCannotHold() {
        assertThatThrownBy(() -> view(ViewKind.ZSET, "z", "id", "at").entries(row("", "0000-00-00T00:00:00")))
                .isInstanceOf(UnfitRowException.class);
        assertThatThrownBy(() -> view(ViewKind.COUNT, "n:{name}", null, null).entries(row("x".repeat(8191), null)))
                .hasMessageContaining("8 KB");
    }

    @Test
    void remembersOnlyWhatTheKeyDoesNotTell() {
        assertThat(List.of(
                        view(ViewKind.JSON, "i:{id}", null, null),
                        view(ViewKind.SET, "s:{name}", "id", null),
                        view(ViewKind.COUNT, "n:{id}", null, null),
                        view(ViewKind.SET, "names", "name", null)))
                .extracting(view -> view.ledgered() + " " + view.shared())
                .containsExactly("false false", "true false", "false true", "true true");
    }

    @Test
    void refusesARowKeyThatTwoRowsCouldGive() {
        assertThatThrownBy(() -> view(ViewKind.JSON, "i:{name}", null, null))
                .hasMessageContaining("Put {id} in the key");
        assertThatThrownBy(() -> view(ViewKind.JSON, "i:{nmae}", null, null))
                .hasMessageContaining("Did you mean 'name'?");
    }

    @Test
    void idsThatDifferInTheirHighBitsSpreadOverTheLedger() {
        long buckets = LongStream.range(0, 10_000)
                .mapToObj(millis -> new RowId(Long.toString(((400_000_000_000L + millis) << 22) | (7 << 12))
                        .getBytes(UTF_8)))
                .map(id -> new String(Spaces.ledgerPlace(id).key(), UTF_8))
                .distinct()
                .count();
        assertThat(buckets).isGreaterThan(9000);
    }
}
