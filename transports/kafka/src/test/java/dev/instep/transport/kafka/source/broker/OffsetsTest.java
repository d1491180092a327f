package dev.instep.transport.kafka.source.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.spi.RefusedException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OffsetsTest {
    private static final String SAVED = "1;a.b:Zm9v:12@3,0,-1;c:YmFy:7;c<1767323045000";

    @Test
    void opensTheSavedFormatAndRefusesANewerOne() {
        assertThat(Offsets.parse(SAVED).at(new TopicPartition("a.b", 0))).isEqualTo(12);
        assertThat(Offsets.parse(SAVED).text()).isEqualTo(SAVED);
        assertThatThrownBy(() -> Offsets.parse("2;a:x:1")).isInstanceOf(RefusedException.class);
    }

    @Test
    void coversOnlyWhatItHasPassedInEveryPartitionOfTheSameTopic() {
        Offsets saved = Offsets.parse(SAVED);
        assertThat(saved.covers(Offsets.parse("1;a.b:Zm9v:12,0,0,0;new:eA:0"))).isTrue();
        assertThat(saved.covers(Offsets.parse("1;a.b:Zm9v:3,1"))).isFalse();
        assertThat(saved.covers(Offsets.parse("1;c:b3RoZXI:1"))).isFalse();
        assertThat(saved.furthest(Offsets.parse("1;a.b:Zm9v:3@2,1@4;c<5")).text())
                .isEqualTo("1;a.b:Zm9v:12@3,1@4,-1;c:YmFy:7;c<1767323045000");
    }
}
