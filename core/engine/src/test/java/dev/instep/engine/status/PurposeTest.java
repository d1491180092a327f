package dev.instep.engine.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.engine.support.Json;
import org.junit.jupiter.api.Test;

class PurposeTest {
    @Test
    void isStoredAsALowerCaseWord() {
        String stored = "[\"load\",\"repair\",\"audit\",\"verify\",\"mend\"]";
        assertThat(Json.write(Purpose.values())).isEqualTo(stored);
        assertThat(Json.read(stored, Purpose[].class).orElseThrow()).containsExactly(Purpose.values());
    }
}
