package dev.instep.bench.consumer;

import dev.instep.bench.database.MySqlTable;
import java.util.List;
import java.util.Optional;

/** The hand-written consumer, pipelined. It follows MySQL only, and has no load and no checkpoint. */
public record BinlogScript(Peers peers) implements Consumer {
    public static final String NAME = "BinlogScript";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<Launch> followFromHere(Job job) {
        if (!(job.database() instanceof MySqlTable mysql)) {
            return Optional.empty();
        }
        List<String> end = mysql.logEnd();
        String table = job.workload().table().name();
        return Optional.of(
                () -> peers.start(NAME, mysql.port(), job.redis().port(), end.get(0), end.get(1), table, "pipelined"));
    }

    @Override
    public Optional<Launch> load(Job job) {
        return Optional.empty();
    }
}
