package dev.instep.source.mysql.position;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GtidsTest {
    private static final String A = "aaaaaaaa-0000-0000-0000-000000000000";
    private static final String B = "bbbbbbbb-0000-0000-0000-000000000000";

    @Test
    void joinsRangesAndKeepsTagsApart() {
        Gtids set = Gtids.parse(false, A + ":1-5:7-9:tag:3,\n" + B + ":1")
                .plus(A, 6)
                .plus(A, 2)
                .plus(B, 3);

        assertThat(set).hasToString(A + ":1-9," + A + ":tag:3-3," + B + ":1-1:3-3");
        assertThat(set.containsAll(Gtids.parse(false, A + ":2-8"))).isTrue();
        assertThat(set.containsAll(Gtids.parse(false, B + ":1-3"))).isFalse();
        assertThat(set.containsAll(Gtids.parse(false, A + ":tag:1"))).isFalse();
    }

    @Test
    void anOlderSetIsNotChangedByManyInterleavedAdditions() {
        Gtids first = Gtids.parse(false, "").plus(A, 1);
        Gtids set = first;
        for (int number = 1; number <= 1000; number++) {
            set = set.plus(A, number).plus(B, number);
        }

        assertThat(set).hasToString(A + ":1-1000," + B + ":1-1000");
        assertThat(first).hasToString(A + ":1-1");
    }

    @Test
    void mariaDbKeepsTheLatestOfEachDomain() {
        Gtids set = Gtids.parse(true, "1-5-10,11-5-3").plus("1-6", 11);

        assertThat(set).hasToString("1-6-11,11-5-3");
        assertThat(set.containsAll(Gtids.parse(true, "1-5-10"))).isTrue();
        assertThat(set.containsAll(Gtids.parse(true, "1-5-11"))).isFalse();
        assertThat(set.containsAll(Gtids.parse(true, "2-5-1"))).isFalse();
    }
}
