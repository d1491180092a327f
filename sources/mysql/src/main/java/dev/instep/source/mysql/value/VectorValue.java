package dev.instep.source.mysql.value;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.ValueText;

/** VECTOR, as a JSON array of its 32-bit floats. */
final class VectorValue extends Value {
    @Override
    public boolean matches(LoggedType logged) {
        return logged.code() == LoggedType.VECTOR || logged.code() == LoggedType.VARCHAR;
    }

    @Override
    public Cell decode(byte[] bytes, int from, int to, ByteSink out) {
        out.write('[');
        for (int at = from; at + Float.BYTES <= to; at += Float.BYTES) {
            if (at > from) {
                out.write(',');
            }
            float element = Float.intBitsToFloat((int) Bytes.little(bytes, at, Float.BYTES));
            if (Float.isFinite(element)) {
                ValueText.writeFloat(out, element);
            } else {
                ValueText.writeJsonString(out, Float.toString(element));
            }
        }
        out.write(']');
        return Cell.JSON;
    }

    @Override
    public String select(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    @Override
    public String literal(Row row, int column) {
        throw notComparable("VECTOR");
    }
}
