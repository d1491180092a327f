package dev.instep.source.sqlserver.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.RowBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Copies values of up to 2 GB from the driver's streams, and gives up on one that a row cannot hold. */
final class LargeValues {
    private static final int PIECE = 1024;

    private LargeValues() {}

    static Cell bytes(@Nullable InputStream value, ByteSink out) throws SQLException {
        if (value == null) {
            return Cell.NULL;
        }
        int start = out.size();
        byte[] piece = new byte[PIECE];
        try (value) {
            for (int count; fits(out, start) && (count = value.read(piece)) >= 0; ) {
                out.write(piece, 0, count);
            }
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
        return finish(Cell.BINARY, out, start);
    }

    static Cell text(@Nullable Reader value, ByteSink out) throws SQLException {
        if (value == null) {
            return Cell.NULL;
        }
        int start = out.size();
        char[] piece = new char[PIECE + 1];
        try (value) {
            for (int count; fits(out, start) && (count = value.read(piece, 0, PIECE)) > 0; ) {
                // The two halves of a character must be encoded together.
                boolean completed = Character.isHighSurrogate(piece[count - 1]) && value.read(piece, count, 1) > 0;
                out.writeUtf8(new String(piece, 0, completed ? count + 1 : count));
            }
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
        return finish(Cell.TEXT, out, start);
    }

    private static boolean fits(ByteSink out, int start) {
        return out.size() - start <= RowBuilder.MAX_VALUE_BYTES;
    }

    private static Cell finish(Cell kind, ByteSink out, int start) {
        if (fits(out, start)) {
            return kind;
        }
        out.truncate(start);
        return Cell.OVERSIZE;
    }
}
