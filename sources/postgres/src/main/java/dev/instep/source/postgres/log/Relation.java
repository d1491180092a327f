package dev.instep.source.postgres.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The columns that the rows of one table or partition are sent with, from a Relation message. */
record Relation(int oid, List<Field> fields) {
    /**
     * One column.
     *
     * @param identifies whether old rows hold it
     */
    record Field(String name, int type, boolean identifies) {}

    static Relation read(ByteBuffer message) {
        int oid = message.getInt();
        Wire.string(message); // The schema.
        Wire.string(message); // The name: rows are followed by identifier, and the catalog tells of a new name.
        message.get(); // The kind of identity, which the columns' flags tell too.
        List<Field> fields = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            boolean identifies = (message.get() & 1) != 0;
            fields.add(new Field(Wire.string(message), message.getInt(), identifies));
            message.getInt(); // The length or scale, which no text form depends on.
        }
        return new Relation(oid, fields);
    }
}
