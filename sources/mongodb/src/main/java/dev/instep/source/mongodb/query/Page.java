package dev.instep.source.mongodb.query;

import dev.instep.source.mongodb.bson.Bson;
import dev.instep.source.mongodb.bson.Rows;
import dev.instep.source.mongodb.server.Cursor;
import dev.instep.spi.row.Row;
import dev.instep.spi.source.Chunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Gathers one chunk of a scan. Its cursor is the last id, as BSON. */
final class Page implements Cursor.Visitor {
    private final Rows rows;
    private final byte @Nullable [] bound;
    private final int limit;
    private final List<Row> taken = new ArrayList<>();
    private final List<Row> possibleTwins = new ArrayList<>();
    private long weight;
    private byte[] lastBytes = new byte[0];
    private int lastId;
    private @Nullable ByteBuffer previous;

    Page(Rows rows, @Nullable String cursor, int limit) {
        this.rows = rows;
        this.bound = cursor == null ? null : Base64.getUrlDecoder().decode(cursor);
        this.limit = limit;
    }

    /** The id that the chunk before ended with. */
    Optional<RawBsonDocument> bound() {
        return Optional.ofNullable(bound).map(RawBsonDocument::new);
    }

    @Override
    public boolean visit(byte[] bytes, int document) {
        if (taken.size() >= limit || weight >= Chunk.MAX_BYTES) {
            return false;
        }
        int id = Ids.fitting(rows, bytes, document);
        Row row = rows.row(bytes, document, id);
        ByteBuffer identity = rows.identity(row);
        if (identity.equals(previous)) {
            throw Ids.shared(rows, row);
        }
        boolean again = previous == null && bound != null && Arrays.equals(bound, Bson.alone(bytes, id));
        previous = identity;
        if (!again) {
            taken.add(row);
            weight += row.weight();
            lastBytes = bytes;
            lastId = id;
            if (rows.mayHaveTwin(bytes, id)) {
                possibleTwins.add(row);
            }
        }
        return true;
    }

    List<Row> possibleTwins() {
        return possibleTwins;
    }

    Chunk chunk(boolean last) {
        return new Chunk(taken, last ? null : Base64.getUrlEncoder().encodeToString(Bson.alone(lastBytes, lastId)));
    }
}
