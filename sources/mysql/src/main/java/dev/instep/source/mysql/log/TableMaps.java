package dev.instep.source.mysql.log;

import dev.instep.source.mysql.schema.TableName;
import dev.instep.source.mysql.server.Server;
import dev.instep.source.mysql.value.Bytes;
import dev.instep.source.mysql.value.LoggedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table maps seen so far. One precedes each statement's rows, nearly always the same as the last of its id. */
final class TableMaps {
    private static final int ID_BYTES = 6;
    private static final int MAX_REMEMBERED = 10_000;

    /**
     * What a table id stands for.
     *
     * @param decoders one for each subscription to the table
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Mapping(long id, byte[] body, RowDecoder[] decoders) {}

    private final List<Followed> tables;
    private final Server.Facts server;
    private final Map<Long, Mapping> byId = new HashMap<>();
    private @Nullable Mapping last;

    TableMaps(List<Followed> tables, Server.Facts server) {
        this.tables = tables;
        this.server = server;
    }

    void add(Event event) {
        Mapping known = find(event);
        if (known == null
                || !Arrays.equals(known.body(), 0, known.body().length, event.bytes, event.body(), event.end)) {
            Mapping mapping =
                    new Mapping(id(event), Arrays.copyOfRange(event.bytes, event.body(), event.end), compile(event));
            byId.put(mapping.id(), mapping);
            last = mapping;
        }
    }

    /** The decoders for a row event; null if no map has told what table it is of. */
    RowDecoder @Nullable [] decoders(Event event) {
        Mapping mapping = find(event);
        return mapping == null ? null : mapping.decoders();
    }

    /** To be called between transactions. */
    void trim() {
        if (byId.size() > MAX_REMEMBERED) {
            byId.clear();
        }
    }

    private @Nullable Mapping find(Event event) {
        if (last == null || last.id() != id(event)) {
            last = byId.get(id(event));
        }
        return last;
    }

    private static long id(Event event) {
        return Bytes.little(event.bytes, event.body(), ID_BYTES);
    }

    private RowDecoder[] compile(Event event) {
        byte[] bytes = event.bytes;
        int schemaAt = event.body() + ID_BYTES + 2 + 1;
        int tableAt = schemaAt + (bytes[schemaAt - 1] & 0xFF) + 2;
        int countAt = tableAt + (bytes[tableAt - 1] & 0xFF) + 1;
        TableName name = new TableName(event.text(schemaAt, tableAt - 2), event.text(tableAt, countAt - 1));
        return tables.stream()
                .filter(table -> table.name.is(name, server.ignoresCase()))
                .map(table -> new RowDecoder(table, columns(bytes, countAt), server.mariaDb()))
                .toArray(RowDecoder[]::new);
    }

    private static List<LoggedType> columns(byte[] bytes, int countAt) {
        int count = (int) Bytes.packed(bytes, countAt);
        int typesAt = countAt + Bytes.packedSize(bytes, countAt);
        int metadataAt = typesAt + count + Bytes.packedSize(bytes, typesAt + count);
        List<LoggedType> columns = new ArrayList<>();
        for (int column = 0; column < count; column++) {
            int code = bytes[typesAt + column] & 0xFF;
            columns.add(LoggedType.of(code, (int) Bytes.little(bytes, metadataAt, LoggedType.metadataBytes(code))));
            metadataAt += LoggedType.metadataBytes(code);
        }
        return columns;
    }
}
