package dev.instep.source.mongodb.log;

import static java.util.Objects.requireNonNull;

import dev.instep.source.mongodb.bson.Bson;
import dev.instep.source.mongodb.bson.IdKind;
import dev.instep.source.mongodb.bson.Rows;
import dev.instep.source.mongodb.query.Documents;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.row.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonValue;

/**
 * Fetches the documents that a stretch's events lack, with one query for each collection.
 *
 * <p>The query reads as of the stretch's last change, so nothing runs ahead of the log. A document that changes twice
 * within the stretch is seen only in its last state, and the transactions from its first change to its last are
 * reported as one. What the server no longer has a snapshot for, or memory has no room for, is left to the engine.
 */
final class Lookups {
    private static final long MAX_BYTES = 24 << 20;

    private Lookups() {}

    static void complete(Deployment deployment, List<Change> changes) {
        Set<Followed> incomplete = new LinkedHashSet<>();
        for (Change change : changes) {
            if (change.kind == Change.Kind.UNKNOWN) {
                incomplete.add(change.collection);
            }
        }
        long room = MAX_BYTES;
        for (Followed collection : incomplete) {
            long allowed = room;
            Optional<Map<ByteBuffer, Row>> found = Documents.asOf(
                            deployment,
                            changes.get(changes.size() - 1).event.time,
                            documents -> documents.byId(collection.rows, ids(collection, changes), allowed))
                    .flatMap(fitting -> fitting);
            if (found.isPresent()) {
                fill(collection, changes, found.get());
                room -= found.get().values().stream().mapToLong(Row::weight).sum();
            }
        }
    }

    private static List<BsonValue> ids(Followed collection, List<Change> changes) {
        Rows rows = collection.rows;
        List<BsonValue> ids = new ArrayList<>();
        for (Change change : changes) {
            if (change.kind == Change.Kind.UNKNOWN && change.collection == collection) {
                Event event = change.event;
                ids.add(Bson.decode(event.bytes, event.id));
                if (rows.mayHaveTwin(event.bytes, event.id)) {
                    IdKind.NUMBER.ids(rows.keyText(requireNonNull(change.row))).forEach(ids::add);
                }
            }
        }
        return ids;
    }

    /** Goes backwards, to know at each change which is its document's last. */
    private static void fill(Followed collection, List<Change> changes, Map<ByteBuffer, Row> found) {
        Map<ByteBuffer, Integer> lastChanges = new HashMap<>(changes.size() * 2);
        for (int index = changes.size() - 1; index >= 0; index--) {
            Change change = changes.get(index);
            if (change.collection != collection || change.row == null) {
                continue;
            }
            ByteBuffer identity = collection.rows.identity(change.row);
            Integer last = lastChanges.putIfAbsent(identity, index);
            if (change.kind != Change.Kind.UNKNOWN) {
                continue;
            }
            Row document = found.get(identity);
            change.reflects = last == null ? index : last;
            if (document != null) {
                change.kind = Change.Kind.PRESENT;
                change.row = document;
            } else if (change.event.isDelete()) {
                change.kind = Change.Kind.GONE;
            } else if (last != null) {
                change.kind = Change.Kind.SUPERSEDED;
            }
        }
    }
}
