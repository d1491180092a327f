package dev.instep.source.sqlserver.tracking;

/**
 * What tells of the changes to a table that tracking leaves out.
 *
 * @param objectId changes when another table takes the name
 * @param alteredAtMicros changes with every ALTER
 * @param beginVersion the database's version when tracking was switched on, or at the last TRUNCATE
 * @param exposed the table had rows while the database was still at {@code beginVersion}, so a TRUNCATE could take them
 *     without moving that
 */
record Mark(long objectId, long alteredAtMicros, long beginVersion, boolean exposed) {
    static Mark parse(String text) {
        String[] parts = text.split(",", -1);
        return new Mark(
                Long.parseLong(parts[0]),
                Long.parseLong(parts[1]),
                Long.parseLong(parts[2]),
                Boolean.parseBoolean(parts[3]));
    }

    String text() {
        return objectId + "," + alteredAtMicros + "," + beginVersion + "," + exposed;
    }

    Mark withExposed(boolean now) {
        return new Mark(objectId, alteredAtMicros, beginVersion, now);
    }
}
