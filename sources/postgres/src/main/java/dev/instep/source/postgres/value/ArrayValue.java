package dev.instep.source.postgres.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.instep.spi.RefusedException;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.ValueText;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** An array of any depth, such as {@code [0:1]={"a b",NULL}}, as nested JSON. Its bounds are left out. */
final class ArrayValue extends Value {
    private static final byte[] NULL = "NULL".getBytes(US_ASCII);
    private static final byte[] JSON_NULL = "null".getBytes(US_ASCII);

    private final Value element;
    private final byte delimiter;

    ArrayValue(Value element, byte delimiter) {
        super(ColumnType.JSON);
        this.element = element;
        this.delimiter = delimiter;
    }

    @Override
    Cell write(byte[] text, int start, int end, ByteSink out) {
        int at = start;
        while (text[at] != '{') {
            at++;
        }
        while (at < end) {
            byte next = text[at];
            if (next == '{' || next == '}' || next == delimiter) {
                out.write(next == '{' ? '[' : next == '}' ? ']' : ',');
                at++;
            } else {
                at = next == '"' ? quoted(text, at + 1, out) : bare(text, at, out);
            }
        }
        return Cell.JSON;
    }

    /** No key is an array, and a cell does not tell the bounds that equality depends on. */
    @Override
    @Nullable
    String input(String cell) {
        throw new RefusedException("Rows cannot be looked up by an array.", "Use a column of another type.");
    }

    private int bare(byte[] text, int start, ByteSink out) {
        int end = start;
        while (text[end] != delimiter && text[end] != '}') {
            end++;
        }
        if (Arrays.equals(text, start, end, NULL, 0, NULL.length)) {
            out.write(JSON_NULL);
        } else {
            element(text, start, end, out);
        }
        return end;
    }

    private int quoted(byte[] text, int start, ByteSink out) {
        int end = start;
        int escapes = 0;
        while (text[end] != '"') {
            if (text[end++] == '\\') {
                escapes++;
                end++;
            }
        }
        if (escapes == 0) {
            element(text, start, end, out);
        } else {
            byte[] plain = new byte[end - start - escapes];
            int at = start;
            for (int to = 0; to < plain.length; to++) {
                at += text[at] == '\\' ? 1 : 0;
                plain[to] = text[at++];
            }
            element(plain, 0, plain.length, out);
        }
        return end + 1;
    }

    private void element(byte[] text, int start, int end, ByteSink out) {
        if (element instanceof TextValue) {
            ValueText.writeJsonString(out, text, start, end);
            return;
        }
        int from = out.size();
        Cell kind = element.write(text, start, end, out);
        if (kind == Cell.TEXT || kind == Cell.TEMPORAL || kind == Cell.BINARY) {
            byte[] cell = Arrays.copyOfRange(out.array(), from, out.size());
            byte[] string = kind == Cell.BINARY ? Base64.getEncoder().encode(cell) : cell;
            out.truncate(from);
            ValueText.writeJsonString(out, string, 0, string.length);
        }
    }
}
