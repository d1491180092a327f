package dev.instep.source.jdbc;

import static java.util.stream.Collectors.joining;

import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** The stored form of a scan's place: the key cells of the last row, each in base64, with dots between. */
final class Cursor {
    private Cursor() {}

    static String after(Row row, List<Integer> key) {
        return key.stream()
                .map(column -> Arrays.copyOfRange(row.bytes(), row.start(column), row.end(column)))
                .map(Base64.getUrlEncoder().withoutPadding()::encodeToString)
                .collect(joining("."));
    }

    /** A row of just the key's cells, in the key's order. */
    static Row cells(String cursor) {
        RowBuilder row = new RowBuilder();
        for (String cell : cursor.split("\\.", -1)) {
            row.out().write(Base64.getUrlDecoder().decode(cell));
            row.end(Cell.BINARY);
        }
        return row.build();
    }
}
