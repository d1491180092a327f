package dev.instep.transport.kafka.target.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.instep.spi.target.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

class ScratchTest {
    @Test
    @EnabledOnOs(LINUX)
    void whatOutgrowsTheCacheGoesToAFileThatHasNoName() throws IOException {
        try (Scratch scratch = new Scratch()) {
            scratch.write(IntStream.range(0, 300)
                    .mapToObj(i ->
                            new Scratch.Item("s", new Entry(("k" + i).getBytes(UTF_8), Entry.EMPTY, new byte[100_000])))
                    .toList());

            assertThat(scratch.page("s", null, 2)).map(Entry::toString).containsExactly("k0", "k1");
            List<String> files = new ArrayList<>();
            try (var open = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
                open.forEach(link -> files.add(target(link)));
            }
            // SQLite's temporary files have its name backwards.
            assertThat(files)
                    .filteredOn(file -> file.contains("etilqs"))
                    .isNotEmpty()
                    .allMatch(file -> file.endsWith("(deleted)"));
        }
    }

    @Test
    void readsAndWritesTheSavedFormOfAnEntry() {
        byte[] savedKey = "\3v.l\2k1\1m".getBytes(UTF_8);
        byte[] value = {7};

        Scratch.Item item = Scratch.Item.of(new ConsumerRecord<>("state", 2, 0, savedKey, value));

        assertThat(item.space() + " " + item.entry()).isEqualTo("v.l k1 m");
        assertThat(item.entry().value()).isEqualTo(value);
        assertThat(item.record(new TopicPartition("state", 2)).key()).isEqualTo(savedKey);
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
