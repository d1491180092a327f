package dev.instep.source.mongodb.query;

import static dev.instep.source.mongodb.server.Commands.ONE;

import com.mongodb.MongoCommandException;
import dev.instep.source.mongodb.bson.IdKind;
import dev.instep.source.mongodb.bson.Readings;
import dev.instep.source.mongodb.bson.Rows;
import dev.instep.source.mongodb.server.ClusterTime;
import dev.instep.source.mongodb.server.Commands;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.source.mongodb.server.Failures;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Selection;
import dev.instep.spi.source.Source;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaxKey;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Reads a collection's documents at one moment, and only what a majority has: nothing read is ever rolled back. */
public final class Documents {
    private static final Pattern NESTED = Pattern.compile("\\{\"|\\[|Timestamp\\(");
    private static final BsonDocument BY_ID = new BsonDocument(Rows.ID_FIELD, ONE);
    private static final BsonInt32 ALL_THAT_FIT = new BsonInt32(Integer.MAX_VALUE);

    private final Deployment deployment;
    private final BsonDocument readConcern;

    private Documents(Deployment deployment, BsonDocument readConcern) {
        this.deployment = deployment;
        this.readConcern = readConcern;
    }

    /** The documents as they are now, once the commits up to this time are visible. */
    public static Documents after(Deployment deployment, long time) {
        BsonDocument majority = new BsonDocument("level", new BsonString("majority"));
        return new Documents(
                deployment,
                time == ClusterTime.EARLIEST
                        ? majority
                        : majority.append("afterClusterTime", ClusterTime.timestamp(time)));
    }

    /** Reads the documents as they were at this time. Empty once the server has let that go, by default in minutes. */
    public static <T> Optional<T> asOf(Deployment deployment, long time, Function<Documents, T> read) {
        BsonDocument snapshot = new BsonDocument("level", new BsonString("snapshot"))
                .append("atClusterTime", ClusterTime.timestamp(time));
        try {
            return Optional.of(read.apply(new Documents(deployment, snapshot)));
        } catch (MongoCommandException e) {
            if (Failures.lacksSnapshot(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Walks the index from a bound, since {@code $gt} would stay within the type of the last id. */
    public Chunk scan(Selection selection, @Nullable String cursor, int limit) {
        Rows rows = new Rows(selection);
        Page page = new Page(rows, cursor, limit);
        // The bound is inclusive, and one document more tells whether the collection goes on.
        BsonDocument find = find(rows)
                .append("hint", BY_ID)
                .append("sort", BY_ID)
                .append("limit", new BsonInt32((int) Math.min(Integer.MAX_VALUE, limit + 2L)));
        page.bound().ifPresent(bound -> find.append("min", bound));
        boolean ended = deployment.connection().forEach(find, page);
        if (ended && cursor != null) {
            // A walk from a bound stops short of the greatest value.
            BsonDocument greatest = new BsonDocument(Rows.ID_FIELD, new BsonMaxKey());
            ended = deployment.connection().forEach(find(rows).append("filter", greatest), page);
        }
        List<Integer> key = selection.table().key();
        read(new Selection(selection.table(), key), key, page.possibleTwins()); // Refuses real ones.
        return page.chunk(ended);
    }

    public List<Row> read(Selection selection, List<Integer> columns, List<Row> values) {
        List<Row> found = new ArrayList<>();
        forEach(selection, columns, values, found::add);
        return found;
    }

    /** As {@link Source#readAtMost}. */
    public Optional<List<Row>> readAtMost(Selection selection, List<Integer> columns, List<Row> values, int limit) {
        List<Row> found = new ArrayList<>();
        long[] room = {Source.MAX_BOUNDED_BYTES};
        forEach(selection, columns, values, row -> {
            found.add(row);
            room[0] -= row.weight();
            return room[0] >= 0 && found.size() <= limit;
        });
        if (found.size() < values.size()
                && !columns.equals(selection.table().key())
                && values.stream()
                        .anyMatch(row -> columns.stream()
                                .anyMatch(column ->
                                        NESTED.matcher(row.text(column)).lookingAt()))) {
            // The text of a nested value does not tell the types inside it, so not finding it proves nothing.
            throw new RefusedException(
                    "MongoDB cannot be searched by the text of this nested value.",
                    "Read it once Redis holds the view.");
        }
        return room[0] >= 0 && found.size() <= limit ? Optional.of(found) : Optional.empty();
    }

    private void forEach(Selection selection, List<Integer> columns, List<Row> values, Predicate<Row> goOn) {
        Table table = selection.table();
        List<BsonDocument> alternatives = new ArrayList<>();
        if (columns.size() == 1) {
            alternatives.add(filter(table, columns, values));
        } else {
            values.forEach(value -> alternatives.add(filter(table, columns, List.of(value))));
        }
        if (!values.isEmpty()) {
            BsonDocument any = new BsonDocument("$or", new BsonArray(alternatives));
            lookUp(new Rows(selection), any, columns.equals(table.key()), goOn);
        }
    }

    /** The documents with these ids, by {@link Rows#identity}. Empty if they weigh more than is allowed. */
    public Optional<Map<ByteBuffer, Row>> byId(Rows rows, List<BsonValue> ids, long allowedBytes) {
        long[] room = {allowedBytes};
        Map<ByteBuffer, Row> found = lookUp(rows, new BsonDocument(Rows.ID_FIELD, Commands.in(ids)), true, row -> {
            room[0] -= row.weight();
            return room[0] >= 0;
        });
        return room[0] >= 0 ? Optional.of(found) : Optional.empty();
    }

    private Map<ByteBuffer, Row> lookUp(Rows rows, BsonDocument filter, boolean byId, Predicate<Row> goOn) {
        Map<ByteBuffer, Row> found = new HashMap<>();
        deployment.connection().forEach(find(rows).append("filter", filter), (bytes, document) -> {
            Row row = rows.row(bytes, document, Ids.fitting(rows, bytes, document));
            if (found.put(rows.identity(row), row) == null) {
                return goOn.test(row);
            }
            if (byId) {
                throw Ids.shared(rows, row);
            }
            return true; // A query by another field meets a document twice if that field changes meanwhile.
        });
        return found;
    }

    private static BsonDocument filter(Table table, List<Integer> columns, List<Row> values) {
        BsonDocument filter = new BsonDocument();
        for (int column : columns) {
            boolean key = table.key().contains(column);

            IdKind kind = IdKind.of(table);
            List<BsonValue> readings = values.stream()
                    .flatMap(row -> key ? kind.ids(row.text(column)) : Readings.of(row, column))
                    .toList();
            filter.append(key ? Rows.ID_FIELD : table.columns().get(column).name(), Commands.in(readings));
        }
        return filter;
    }

    private BsonDocument find(Rows rows) {
        BsonDocument find = Commands.on("find", rows.collection())
                .append("batchSize", ALL_THAT_FIT)
                .append("readConcern", readConcern);
        List<String> fields = rows.fields();
        // The server takes no other names in a projection.
        if (fields != null && fields.stream().noneMatch(field -> field.isEmpty() || field.startsWith("$"))) {
            BsonDocument projection = new BsonDocument();
            fields.forEach(field -> projection.append(field, ONE));
            find.append("projection", projection);
        }
        return deployment.limited(find);
    }
}
