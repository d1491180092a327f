package dev.instep.source.mongodb.bson;

import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Cell;
import java.util.stream.Stream;

/**
 * A field or a dotted path. As in a MongoDB query, a number picks an element of an array, and a name goes on through
 * every element, so that {@code lines.sku} is an array of all that it reaches.
 */
final class FieldPath {
    private final byte[][] steps;
    private final boolean[] numeric;

    FieldPath(String path) {
        String[] names = path.split("\\.", -1);
        this.steps = Stream.of(names).map(Bson::name).toArray(byte[][]::new);
        this.numeric = new boolean[names.length];
        for (int step = 0; step < names.length; step++) {
            numeric[step] = names[step].matches("0|[1-9][0-9]*");
        }
    }

    /** Writes the path's value in a document as a cell, which is null where the path leads nowhere. */
    Cell write(ByteSink out, byte[] bytes, int document) {
        byte type = Bson.DOCUMENT;
        int value = document;
        for (int step = 0; step < steps.length; step++) {
            if (fansOut(type, step)) {
                out.write('[');
                collect(out, out.size(), bytes, type, value, step);
                out.write(']');
                return Cell.JSON;
            }
            int element = child(bytes, type, value, step);
            if (element == Bson.NONE) {
                return Cell.NULL;
            }
            type = bytes[element];
            value = Bson.value(bytes, element);
        }
        return Values.write(out, bytes, type, value);
    }

    private void collect(ByteSink out, int listStart, byte[] bytes, byte type, int value, int step) {
        if (step == steps.length) {
            if (out.size() > listStart) {
                out.write(',');
            }
            Values.writeJson(out, bytes, type, value);
        } else if (fansOut(type, step)) {
            for (int each = Bson.first(value); bytes[each] != Bson.END; each = Bson.next(bytes, each)) {
                if (bytes[each] == Bson.DOCUMENT) {
                    collect(out, listStart, bytes, Bson.DOCUMENT, Bson.value(bytes, each), step);
                }
            }
        } else {
            int element = child(bytes, type, value, step);
            if (element != Bson.NONE) {
                collect(out, listStart, bytes, bytes[element], Bson.value(bytes, element), step + 1);
            }
        }
    }

    private boolean fansOut(byte type, int step) {
        return type == Bson.ARRAY && !numeric[step];
    }

    private int child(byte[] bytes, byte type, int value, int step) {
        return type == Bson.DOCUMENT || type == Bson.ARRAY ? Bson.find(bytes, value, steps[step]) : Bson.NONE;
    }
}
