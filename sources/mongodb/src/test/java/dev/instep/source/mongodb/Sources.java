package dev.instep.source.mongodb;

import com.mongodb.client.ClientSession;
import dev.instep.contracts.source.Recording;
import dev.instep.kit.MongoAccount;
import dev.instep.spi.Endpoint;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.Subscription;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Opens sources and reads them whole. */
final class Sources {
    private Sources() {}

    static Source open(String url) {
        return new MongoProvider().open(Endpoint.parse(url, Path.of(".")), "test");
    }

    /** Every document, in chunks of two. */
    static List<Row> scan(Source source, Table table) {
        source.awaitVisible(source.end());
        List<Row> rows = new ArrayList<>();
        String cursor = null;
        do {
            Chunk chunk = source.scan(Recording.whole(table), cursor, 2);
            rows.addAll(chunk.rows());
            cursor = chunk.next();
        } while (cursor != null);
        return rows;
    }

    static Recording follow(Source source, Position from, Table... tables) {
        return Recording.start(
                source, from, Stream.of(tables).map(Recording::subscription).toArray(Subscription[]::new));
    }

    /** Each report as a document's JSON, {@code -KEY} for a delete, {@code ?KEY} for a row left unread, or its kind. */
    static List<String> told(Table table, List<Recording.Report> reports) {
        int key = table.key().get(0);
        return reports.stream()
                .map(report -> {
                    if (!(report instanceof Recording.Change change)) {
                        return report.getClass().getSimpleName();
                    }
                    Row row = change.after();
                    if (row == null) {
                        return "-" + change.before().text(key);
                    }
                    return row.kind(table.document()) == Cell.ABSENT ? "?" + row.text(key) : row.text(table.document());
                })
                .toList();
    }

    static void transact(MongoAccount account, Consumer<ClientSession> writes) {
        try (ClientSession session = account.deployment().client().startSession()) {
            session.withTransaction(() -> {
                writes.accept(session);
                return true;
            });
        }
    }
}
