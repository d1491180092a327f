package dev.instep.target.sql.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.source.jdbc.Sql;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Walk;
import dev.instep.target.sql.server.Bulk;
import dev.instep.target.sql.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The engine's ledgers, givers and set-aside rows, in one table. Used by one thread at a time.
 *
 * <p>Invariant: each key of a {@link Shape#SET} has a {@link SetRow}, written in the same commit as its members. A count
 * therefore costs the same for a million givers as for a hundred.
 */
public final class Bookkeeping {
    private static final int MAX_REMEMBERED = 100_000;
    private static final List<String> COLUMNS = List.of("place", "value", "long_parts");

    private final Database database;
    private final String table;
    private final byte[] pipeline;
    /** The rows of sets that were read since the last commit, which mostly writes just those. */
    private final Map<Entry, byte @Nullable []> remembered = new HashMap<>();

    /** What the commit in flight writes. Reads go on meanwhile, and may or may not find it in the table. */
    private Map<Entry, byte @Nullable []> unconfirmed = Map.of();

    private final Map<Entry, Recount> recounts = new HashMap<>();
    private final Set<EntryWalk> walks = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean writing;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Recount(Space space, byte[] key, long rows) {}

    /**
     * The bookkeeping's part of a commit.
     *
     * @param mended damage that a walk found
     */
    public record Change(Lease.TableChange rows, List<Damage> mended) {}

    public Bookkeeping(Database database, String pipeline) {
        this.database = database;
        this.table = database.table(StateTables.BOOKKEEPING);
        this.pipeline = Places.ofPipeline(pipeline);
    }

    void startWriting() {
        writing = true;
        remembered.clear();
    }

    String probe(byte @Nullable [] place) {
        return place == null
                ? "SELECT 1 " + within(pipeline) + " ORDER BY place LIMIT 1"
                : "SELECT 1 FROM " + table + " WHERE place = " + database.binary(place);
    }

    String removal() {
        return "DELETE " + within(pipeline);
    }

    private String within(byte[] prefix) {
        return between(prefix, Places.endOf(prefix));
    }

    String between(byte[] after, byte[] before) {
        return "FROM " + table + " WHERE place > " + database.binary(after) + " AND place < " + database.binary(before);
    }

    private byte[] placeOf(Space space) {
        return Places.within(pipeline, space.id().getBytes(UTF_8));
    }

    /** As {@link Target#values}, also while a commit is in flight. */
    public List<byte @Nullable []> values(Space space, List<Entry> entries) {
        byte[] prefix = placeOf(space);
        if (space.shape() != Shape.SET) {
            return read(entries.stream().map(entry -> Places.of(prefix, entry)).toList());
        }
        Map<Entry, SetRow> sets = new HashMap<>();
        List<Entry> keys =
                entries.stream().map(entry -> Places.ofKey(prefix, entry.key())).toList();
        readSets(keys, sets);
        Iterator<byte @Nullable []> spread = readSpread(prefix, entries, keys, sets);
        List<byte @Nullable []> values = new ArrayList<>(entries.size());
        for (int i = 0; i < entries.size(); i++) {
            SetRow set = requireNonNull(sets.get(keys.get(i)));
            values.add(set.isSpread() ? spread.next() : set.packs(entries.get(i).member()) ? Entry.EMPTY : null);
        }
        return values;
    }

    /** Adds the sets of those keys that the map lacks. */
    private void readSets(List<Entry> keys, Map<Entry, SetRow> sets) {
        Iterator<byte @Nullable []> stored = recall(keys).iterator();
        for (Entry key : keys) {
            byte[] value = stored.next();
            sets.computeIfAbsent(key, unused -> SetRow.read(value));
        }
    }

    /** The values of those entries whose sets are spread. */
    private Iterator<byte @Nullable []> readSpread(
            byte[] prefix, List<Entry> entries, List<Entry> keys, Map<Entry, SetRow> sets) {
        List<Entry> places = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            if (requireNonNull(sets.get(keys.get(i))).isSpread()) {
                places.add(Places.of(prefix, entries.get(i)));
            }
        }
        return recall(places).iterator();
    }

    /** As {@link Target#sizes}; of sets, also while a commit is in flight. Only rows that are set aside are counted. */
    public long[] sizes(Space space, List<byte[]> keys) {
        byte[] prefix = placeOf(space);
        List<Entry> places = keys.stream().map(key -> Places.ofKey(prefix, key)).toList();
        return space.shape() == Shape.SET
                ? recall(places).stream()
                        .mapToLong(stored -> SetRow.read(stored).size())
                        .toArray()
                : places.stream().mapToLong(place -> count(place.key())).toArray();
    }

    private long count(byte[] key) {
        return Long.parseLong(
                database.read(connection -> Sql.value(connection, "SELECT COUNT(*) " + within(key)), () -> "0"));
    }

    private SetRow setAt(Entry place) {
        return SetRow.read(read(List.of(place)).get(0));
    }

    /** As {@link Target#first}. */
    public List<Entry> first(Space space, byte[] key, int limit) {
        byte[] prefix = placeOf(space);
        SetRow set = space.shape() == Shape.SET ? setAt(Places.ofKey(prefix, key)) : null;
        if (set != null && !set.isSpread()) {
            return set.entries(key, Entry.EMPTY).stream().limit(limit).toList();
        }
        String sql = "SELECT place, long_parts, value " + within(Places.within(prefix, key)) + " ORDER BY place LIMIT "
                + limit;
        List<Entry> entries = new ArrayList<>();
        return database.read(
                connection -> {
                    Database.query(
                            connection,
                            sql,
                            row -> entries.add(
                                    Places.entry(row.getBytes(1), prefix.length, row.getBytes(2), row.getBytes(3))));
                    return entries;
                },
                List::of);
    }

    public Walk walk(Space space) {
        EntryWalk walk = new EntryWalk(database, this, space, placeOf(space));
        walks.add(walk);
        return walk;
    }

    /** A walk met another number of members than the key's row says. If that is so, the next commit mends it. */
    void recount(Space space, byte[] key) {
        if (writing) {
            Entry place = Places.ofKey(placeOf(space), key);
            long rows = count(place.key());
            if (rows != setAt(place).rows()) {
                recounts.put(place, new Recount(space, key, rows));
            }
        }
    }

    /** As {@link #read}, but the writer reads a row only once between two commits. */
    private List<byte @Nullable []> recall(List<Entry> places) {
        if (!writing) {
            return read(places);
        }
        if (remembered.size() > MAX_REMEMBERED) {
            remembered.clear();
        }
        List<Entry> unread =
                places.stream().filter(place -> !remembered.containsKey(place)).toList();
        Iterator<byte @Nullable []> stored = read(unread).iterator();
        unread.forEach(place -> remembered.put(place, stored.next()));
        List<byte @Nullable []> values = new ArrayList<>(places.size());
        places.forEach(place -> values.add(remembered.get(place)));
        return values;
    }

    private List<byte @Nullable []> read(List<Entry> places) {
        List<Entry> unknown =
                places.stream().filter(place -> !unconfirmed.containsKey(place)).toList();
        Map<Entry, byte[]> found =
                unknown.isEmpty() ? Map.of() : database.read(connection -> fetch(connection, unknown), Map::of);
        List<byte @Nullable []> values = new ArrayList<>(places.size());
        places.forEach(place -> values.add(unconfirmed.getOrDefault(place, found.get(place))));
        return values;
    }

    private Map<Entry, byte[]> fetch(Connection connection, Collection<Entry> places) throws SQLException {
        Bulk queries = list("SELECT place, value");
        places.forEach(place -> write(queries.next(), place.key()));
        Map<Entry, byte[]> found = new HashMap<>();
        for (String sql : queries.statements()) {
            Database.query(connection, sql, row -> found.put(Places.key(row.getBytes(1)), row.getBytes(2)));
        }
        return found;
    }

    private Bulk list(String verb) {
        return new Bulk(verb + " FROM " + table + " WHERE place IN (", ",", ")", Bulk.KEYS_IN_A_LIST);
    }

    /** Prepares the writes of the next commit. */
    public Change change(Map<Space, List<Entry>> bySpace) {
        Map<Entry, Stored> rows = new HashMap<>();
        Map<Entry, SetRow> sets = new HashMap<>();
        recounts.forEach((place, recount) -> {
            SetRow set = new SetRow(recount.rows());
            sets.put(place, set);
            put(rows, place, new Entry(recount.key(), Entry.EMPTY, set.stored()));
        });
        List<Damage> mended = recounts.values().stream()
                .map(Recount::space)
                .distinct()
                .map(space -> new Damage(space::equals, "rows of " + StateTables.BOOKKEEPING + " were changed"))
                .toList();
        bySpace.forEach((space, entries) -> {
            byte[] prefix = placeOf(space);
            if (space.shape() == Shape.SET) {
                changeSets(prefix, entries, sets, rows);
            } else {
                entries.forEach(entry -> put(rows, Places.of(prefix, entry), entry));
            }
        });
        recounts.clear();
        remembered.clear();
        return new Change(statements(rows.values()), mended);
    }

    /** The commit with this change is in flight. */
    public void sent(Change change) {
        unconfirmed = new HashMap<>(change.rows().entries().size() * 2);
        change.rows().entries().forEach(row -> unconfirmed.put(row, row.value()));
    }

    /** No commit is in flight. */
    public void settled() {
        unconfirmed = Map.of();
    }

    private void changeSets(byte[] prefix, List<Entry> entries, Map<Entry, SetRow> sets, Map<Entry, Stored> rows) {
        List<Entry> keys =
                entries.stream().map(entry -> Places.ofKey(prefix, entry.key())).toList();
        readSets(keys, sets);
        Iterator<byte @Nullable []> spread = readSpread(prefix, entries, keys, sets);
        List<EntryWalk> walking = List.copyOf(walks);
        Map<Entry, byte[]> changed = new HashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            Entry key = keys.get(i);
            SetRow set = requireNonNull(sets.get(key));
            boolean present = entry.value() != null;
            if (set.isSpread() ? present == (spread.next() != null) : !set.pack(entry.member(), present)) {
                continue;
            }
            changed.put(key, entry.key());
            if (set.isSpread()) {
                Entry place = Places.of(prefix, entry);
                put(rows, place, entry);
                set.addRows(present ? 1 : -1);
                walking.forEach(walk -> walk.changed(key.key(), place.key(), present ? 1 : -1));
            }
        }
        changed.forEach((place, key) -> {
            SetRow set = requireNonNull(sets.get(place));
            set.overflow(key).forEach(member -> put(rows, Places.of(prefix, member), member));
            put(rows, place, new Entry(key, Entry.EMPTY, set.stored()));
        });
    }

    /** A row that a commit puts, or removes if it has no value. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(Entry row, byte @Nullable [] longParts) {}

    private static void put(Map<Entry, Stored> rows, Entry place, Entry entry) {
        rows.put(place, new Stored(place.with(entry.value()), Places.longParts(entry)));
    }

    private Lease.TableChange statements(Collection<Stored> rows) {
        List<Stored> sorted = new ArrayList<>(rows);
        sorted.sort((one, other) ->
                Arrays.compareUnsigned(one.row().key(), other.row().key()));
        Bulk removals = list("DELETE");
        Bulk puts = Bulk.upserts(database, StateTables.BOOKKEEPING, COLUMNS, List.of("place"));
        for (Stored each : sorted) {
            byte[] value = each.row().value();
            if (value == null) {
                write(removals.next(), each.row().key());
                continue;
            }
            ByteSink sql = puts.next();
            sql.write('(');
            write(sql, each.row().key());
            sql.write(',');
            write(sql, value);
            sql.write(',');
            if (each.longParts() == null) {
                sql.writeUtf8("NULL");
            } else {
                write(sql, each.longParts());
            }
            sql.write(')');
        }
        List<String> statements = removals.statements();
        statements.addAll(puts.statements());
        return new Lease.TableChange(
                StateTables.BOOKKEEPING,
                statements,
                sorted.stream().map(Stored::row).toList());
    }

    private void write(ByteSink sql, byte[] bytes) {
        database.writeBinary(sql, bytes, 0, bytes.length);
    }
}
