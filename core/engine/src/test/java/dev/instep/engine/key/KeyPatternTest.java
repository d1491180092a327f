package dev.instep.engine.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.ColumnType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPatternTest {
    /** Placeholders are named for their types. */
    private static KeyPattern pattern(String text) {
        KeyTemplate template = KeyTemplate.parse(text);
        return new KeyPattern(
                template.literals(),
                template.placeholders().stream().map(ColumnType::valueOf).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "user:{INTEGER}, user:7, true",
        "user:{INTEGER}, user:-7, true",
        "user:{INTEGER}, user:07, false",
        "user:{INTEGER}, user:, false",
        "user:{INTEGER}, user:settings, false",
        "user:{INTEGER}, user:7:fans, false",
        "user:{INTEGER}, user, false",
        "t:{TEXT}, t:a%3Ab%25, true",
        "t:{TEXT}, t:, true",
        "t:{TEXT}, t:a:b, false",
        "t:{TEXT}, t:50%, false",
        "u{INTEGER}x:{BINARY}, u1x:0aff, true",
        "u{INTEGER}x:{BINARY}, u1x:0AFF, false",
        "u{INTEGER}x:{BINARY}, u1x:0af, false",
        "at:{DATETIME}, at:2026-01-02T03%3A04%3A05.12, true",
        "a:{{{INTEGER}}}:b, a:{7}:b, true",
        "é:{INTEGER}, é:1, true",
        "total, total, true",
        "total, totals, false"
    })
    void ownsExactlyTheKeysThatItCanGive(String template, String key, boolean owned) {
        assertThat(pattern(template).owns(key.getBytes(UTF_8))).isEqualTo(owned);
    }

    @ParameterizedTest
    @CsvSource({
        "user:{INTEGER}, user:{TEXT}, true",
        "user:{INTEGER}, user:{INTEGER}:fans, false",
        "user:{INTEGER}, user:all, false",
        "user:{TEXT}, user:all, true",
        "u:{INTEGER}, u:1{INTEGER}, true",
        "u:{INTEGER}, u:x{INTEGER}, false",
        "u:{INTEGER}:a, u:{INTEGER}:b, false",
        "u:{TEXT}:a, u:b:{TEXT}, true",
        "u_{INTEGER}, u_{INTEGER}_fans, false",
        "u_{TEXT}, u_{INTEGER}_fans, true"
    })
    void tellsWhetherTwoTemplatesCanGiveOneKey(String one, String other, boolean overlap) {
        assertThat(pattern(one).overlaps(pattern(other))).isEqualTo(overlap);
        assertThat(pattern(other).overlaps(pattern(one))).isEqualTo(overlap);
    }

    @ParameterizedTest
    @CsvSource({
        "{id}, literal text",
        "a:{x}-{y}, between two placeholders",
        "a:{x, brace",
        "a:{}, brace",
        "a:x}, brace",
        "instep:{id}, own state"
    })
    void refusesAnAmbiguousTemplate(String template, String cause) {
        assertThatThrownBy(() -> KeyTemplate.parse(template))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(cause);
    }
}
