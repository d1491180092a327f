package dev.instep.engine.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhereTest {
    private static final long SEED = Long.getLong("seed", 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        INTEGER  | NUMBER   | 7 | a = 7.00 AND a = '7' AND 6 < a AND a != 8 AND a <> -7 | TRUE
        INTEGER  | NUMBER   | 18446744073709551615 | a > 18446744073709551614 | TRUE
        INTEGER  | NUMBER   | 9007199254740993 | a = 9007199254740992.0 | FALSE
        INTEGER  | NUMBER   | 100 | a IN (1, 10, 1e2) AND a NOT IN (1, 10, 1000) | TRUE
        INTEGER  | NUMBER   | 2 | a AND a IS TRUE AND a <> TRUE AND a IS NOT FALSE | TRUE
        INTEGER  | NUMBER   | 0 | a = FALSE AND a IS FALSE AND NOT a | TRUE
        INTEGER  | NUMBER   | 5 | a BETWEEN 5 AND 5 AND a NOT BETWEEN 6 AND 4 | TRUE
        INTEGER  | NUMBER   | 5 | a = 5 OR a = 1 AND a = 2 | TRUE
        INTEGER  | NUMBER   | 5 | NOT a IN (1) AND a = 2 | FALSE
        INTEGER  | NUMBER   | 5 | ((a = 5 OR a = 1) AND ((a) = (2))) | FALSE
        INTEGER  | NUMBER   | 5 | a > one AND 1 IN (a, one) AND a NOT IN (one, 2) | TRUE
        INTEGER  | NULL     | ~~ | a = 1 | UNKNOWN
        INTEGER  | NULL     | ~~ | a = a | UNKNOWN
        INTEGER  | NULL     | ~~ | a NOT IN (1, 2) | UNKNOWN
        INTEGER  | NULL     | ~~ | a = 1 OR one = 1 | TRUE
        INTEGER  | NULL     | ~~ | a = 1 OR one = 2 | UNKNOWN
        INTEGER  | NULL     | ~~ | a = 1 AND one = 2 | FALSE
        INTEGER  | NULL     | ~~ | one BETWEEN a AND 0 | FALSE
        INTEGER  | NULL     | ~~ | a IS NULL AND a IS NOT TRUE AND (a = 1) IS NOT FALSE | TRUE
        INTEGER  | NULL     | ~~ | a IS NOT NULL OR a NOTNULL | FALSE
        DECIMAL  | NUMBER   | -12.500 | a = -12.5 AND a < -12.49 AND a > -100 AND a IN (-12.50) | TRUE
        FLOAT    | NUMBER   | 0.1 | a = 0.1 AND a = .1 AND a < 0.10000000000000001 | TRUE
        FLOAT    | NUMBER   | -0 | a = 0 AND a IN (0.0) | TRUE
        FLOAT    | NUMBER   | 1.5e+21 | a = 1500000000000000000000 AND a < 'Infinity' | TRUE
        FLOAT    | NUMBER   | 1e-7 | a > 0 AND a < 0.000001 | TRUE
        FLOAT    | TEXT     | NaN | a = 'NaN' AND a > 'Infinity' AND a > 1e308 AND a = a | TRUE
        FLOAT    | TEXT     | -Infinity | a < -1e308 AND a IN ('-infinity') | TRUE
        BOOLEAN  | BOOLEAN  | true | a AND a = TRUE AND a = 1 AND a = one AND a > FALSE | TRUE
        BOOLEAN  | BOOLEAN  | false | a OR a = true OR a <> 0 | FALSE
        TEXT     | TEXT     | live | a = 'Live' OR a = 'live ' | FALSE
        TEXT     | TEXT     | it's | a = 'it''s' AND a = N'it''s' | TRUE
        TEXT     | TEXT     | c:\\ | a = 'c:\\' AND a <> 'x' AND a LIKE 'c:\\\\' | TRUE
        TEXT     | TEXT     | 😀 | a > 'Ａ' AND a LIKE '_' AND a NOT LIKE '__' | TRUE
        TEXT     | TEXT     | ~~ | a = '' AND a LIKE '%' AND a IS NOT NULL | TRUE
        TEXT     | TEXT     | 5% | a LIKE '5\\%' AND a LIKE '_!%' ESCAPE '!' AND a NOT LIKE '5!_' ESCAPE '!' | TRUE
        TEXT     | NULL     | ~~ | a LIKE '%' | UNKNOWN
        UUID     | TEXT     | 123e4567-e89b-12d3-a456-426614174000 | a = '123E4567-E89B-12D3-A456-426614174000' | TRUE
        BINARY   | BINARY   | AZ | a = x'415a' AND a = 0x415A AND a < X'ff' AND a > x'' | TRUE
        DATE     | TEMPORAL | 2026-01-02 | a = DATE '2026-01-02' AND a = '2026-1-2 00:00' AND a < '2026-01-02 00:00:01' | TRUE
        DATE     | TEMPORAL | 0000-00-00 | a = '0000-00-00' AND a < '0001-01-01' | TRUE
        DATE     | TEMPORAL | +10000-01-01 | a > '9999-12-31' AND a < 'infinity' | TRUE
        DATE     | TEMPORAL | -0001-12-31 | a < '0000-00-00' | TRUE
        DATE     | TEXT     | infinity | a > '9999-12-31' AND a = 'infinity' | TRUE
        DATETIME | TEMPORAL | 2026-01-02T03:04:05.12 | a = '2026-01-02 03:04:05.120' AND a > '2026-01-02T03:04:05Z' | TRUE
        DATETIME | TEMPORAL | 0000-00-00T00:00:00 | a IN ('0000-00-00 00:00:00') | TRUE
        INSTANT  | TEMPORAL | 2026-01-01T23:04:05Z | a = '2026-01-02 01:04:05+02' AND a = '2026-01-01T17:34:05-05:30' | TRUE
        INSTANT  | TEMPORAL | 2026-01-02T03:04:05.5Z | a > TIMESTAMP '2026-01-02 03:04:05' AND a < '2026-01-03' | TRUE
        TIME     | TEMPORAL | -03:04:05.000006 | a < '-03:04:05' AND a > '-100:00:00' AND a < TIME '00:00' | TRUE
        TIME     | TEMPORAL | 838:59:59 | a > '99:00:00' | TRUE
        JSON     | JSON     | [] | a IS NOT NULL | TRUE
        ANY      | NUMBER   | 5 | a = 5.0 AND a IN ('x', 5) AND a > one | TRUE
        ANY      | NUMBER   | 5 | a = '5' | UNKNOWN
        ANY      | NUMBER   | 5 | a IN ('x', 6) | UNKNOWN
        ANY      | NUMBER   | 1 | a = TRUE | UNKNOWN
        ANY      | NUMBER   | 1 | a LIKE '1' | UNKNOWN
        ANY      | BOOLEAN  | true | a AND a = TRUE | TRUE
        ANY      | TEXT     | 2026-01-02 | a = '2026-01-02' AND a <> '2026-01-02 00:00' | TRUE
        ANY      | TEXT     | 2026-01-02 | a = DATE '2026-01-02' | UNKNOWN
        ANY      | TEMPORAL | 2026-01-02T00:00:00Z | a = '2026-01-02' AND a = DATE '2026-01-02' | TRUE
        ANY      | JSON     | [1] | a = 1 | UNKNOWN
        """)
    void evaluates(ColumnType type, Cell kind, String cell, String sql, Truth expected) {
        assertThat(accepts(type, kind, cell, sql)).isEqualTo(expected == Truth.TRUE);
        assertThat(accepts(type, kind, cell, "NOT (" + sql + ")")).isEqualTo(expected == Truth.FALSE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        INSTANT  | a > NOW()                 | cannot evaluate NOW()
        DATE     | a > CURRENT_DATE          | cannot evaluate CURRENT_DATE
        INTEGER  | a IN (SELECT 1)           | cannot evaluate
        INTEGER  | a + 1 = 2                 | a + 1 in the place of a column
        INTEGER  | 1 = 1                     | 1 in the place of a column
        INTEGER  | a = 1; DROP TABLE t       | from ";" on
        INTEGER  | a = 1 ORDER BY a          | from "ORDER" on
        INTEGER  | a = 1 -- AND one = 2      | comment
        INTEGER  | a = 1 // 2                | comment
        INTEGER  | (a = 1                    | cannot be read
        TEXT     | a = 'x                    | cannot be read
        INTEGER  | ~ ~                       | is empty
        INTEGER  | a <=> 1                   | cannot evaluate
        INTEGER  | a = 1 XOR one = 1         | cannot evaluate
        INTEGER  | a = NULL                  | IS NULL
        INTEGER  | a NOT IN (1, NULL)        | IS NULL
        INTEGER  | a = 'seven'               | with 'seven'. Compare it with a number
        INTEGER  | a = 1e999999999           | Compare it with a number
        INTEGER  | a LIKE '1%'               | with LIKE
        TEXT     | a = 7                     | single quotes
        TEXT     | a = one                   | with the column 'one'
        TEXT     | a                         | as true or false
        TEXT     | a ILIKE 'x'               | cannot evaluate
        TEXT     | a = E'x'                  | cannot evaluate
        TEXT     | a LIKE 'x!' ESCAPE '!'    | ends in its escape character
        UUID     | a = 'abc'                 | a UUID such as
        BINARY   | a = 0xabc                 | whole bytes
        DATE     | a = '2026-02-30'          | a real date
        DATE     | a = 20260102              | a real date
        DATETIME | a = '2026-01-02 03:04+01' | without an offset
        JSON     | a = '[]'                  | IS NULL
        """)
    void refuses(ColumnType type, String sql, String message) {
        assertThatThrownBy(() -> compile(type, sql))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(message);
    }

    @Test
    void readsQuotedAndDottedNames() {
        String sql = "\"a \"\"b\" = `c``d` AND [e f] = g.h.i.j.k.l AND m.\"n o\".p = 1 AND \"q.0\" = status AND status";
        assertThat(Where.parse(sql).fields())
                .containsExactly("a \"b", "c`d", "e f", "g.h.i.j.k.l", "m.n o.p", "q.0", "status");
        assertThat(compile(ColumnType.INTEGER, "one = A OR a = 1").columns()).containsExactly(1, 0);
    }

    @Test
    void takesLongListsAndHardPatterns() {
        List<String> evens = IntStream.range(0, 5000).mapToObj(n -> "" + n * 2).toList();
        for (String sql : List.of("a IN (" + String.join(",", evens) + ")", "a=" + String.join(" OR a=", evens))) {
            RowFilter filter = compile(ColumnType.INTEGER, sql);
            assertThat(filter.accepts(new RowBuilder().add(9998).add(1).build()))
                    .isTrue();
            assertThat(filter.accepts(new RowBuilder().add(9997).add(1).build()))
                    .isFalse();
        }
        assertThat(accepts(ColumnType.TEXT, Cell.TEXT, "a".repeat(100_000), "a LIKE '" + "%a".repeat(50) + "b'"))
                .isFalse();
    }

    @Test
    void ordersNumbersAsBigDecimalDoes() {
        Random random = new Random(SEED);
        for (int round = 0; round < 1000; round++) {
            BigDecimal cell = BigDecimal.valueOf((random.nextInt(41) - 20) * 5L, random.nextInt(4) - 1);
            BigDecimal literal = BigDecimal.valueOf((random.nextInt(41) - 20) * 5L, random.nextInt(4) - 1);
            String sql = List.of("a < %s", "a IN (%s)", "a > %s")
                    .get(cell.subtract(literal).signum() + 1)
                    .formatted(literal);
            assertThat(accepts(ColumnType.DECIMAL, Cell.NUMBER, cell.toPlainString(), sql))
                    .as("seed %d: %s for %s", SEED, sql, cell)
                    .isTrue();
        }
    }

    @Test
    void matchesAsARegularExpressionDoes() {
        Random random = new Random(SEED);
        for (int round = 0; round < 1000; round++) {
            String text = word(random, "a", "é", "😀");
            String pattern = word(random, "a", "é", "😀", "%", "%", "_");
            assertThat(accepts(ColumnType.TEXT, Cell.TEXT, text, "a LIKE '" + pattern + "'"))
                    .as("seed %d: %s LIKE %s", SEED, text, pattern)
                    .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
        }
    }

    private static String word(Random random, String... letters) {
        return random.ints(random.nextInt(6), 0, letters.length)
                .mapToObj(letter -> letters[letter])
                .collect(Collectors.joining());
    }

    private static boolean accepts(ColumnType type, Cell kind, String cell, String sql) {
        return compile(type, sql)
                .accepts(new RowBuilder().add(kind, cell).add(1).build());
    }

    private static RowFilter compile(ColumnType type, String sql) {
        List<Column> columns =
                List.of(new Column("a", type, true, type.name()), new Column("one", ColumnType.INTEGER, false, "int"));
        Table table = new Table("t", columns, List.of(1), List.of(), List.of(), Table.NO_DOCUMENT);
        return Where.parse(sql).compile(table, table::indexOf);
    }

    @Test
    void anEnumsLabelInAnotherCaseIsRefused() {
        Column status = new Column("a", ColumnType.TEXT, true, "enum('live','it''s')");
        Table table = new Table("t", List.of(status), List.of(0), List.of(), List.of(), Table.NO_DOCUMENT);

        assertThat(Where.parse("a IN ('live', 'it''s', 'later')")
                        .compile(table, table::indexOf)
                        .columns())
                .containsExactly(0);
        assertThatThrownBy(() -> Where.parse("a = 'IT''s'").compile(table, table::indexOf))
                .hasMessageContaining("Write 'it''s'.");
    }
}
