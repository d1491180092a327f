package dev.instep.engine.log;

import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.support.Json;
import dev.instep.engine.support.Texts;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.FollowedTable;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The layout that each table's rows are logged in, and from where in the log it is known to hold.
 *
 * <p>The source tells only a table's present layout. So when that may differ from the stored one, the table's rows are
 * passed over up to the log's end, and the table is reconciled instead. No statement needs to be understood.
 */
public final class Layouts {
    private final Map<FollowedTable, String> digests = new LinkedHashMap<>();
    private final Map<FollowedTable, Position> unknownUntil = new LinkedHashMap<>();
    private final List<FollowedTable> renewed = new ArrayList<>();
    private final List<Table> uncertain = new ArrayList<>();
    private final Set<FollowedTable> doubted = new HashSet<>();
    private boolean changed = true;

    /**
     * Compares the tables with their stored layouts.
     *
     * @param end the log's end, read after the tables were described
     */
    public Layouts(Blueprint blueprint, Map<String, Checkpoint.Layout> stored, Source source, Position end) {
        for (FollowedTable table : blueprint.tables()) {
            String digest = Texts.digest(table.table());
            digests.put(table, digest);
            Checkpoint.Layout known = stored.get(table.name());
            if (known == null || !known.digest().equals(digest)) {
                renewed.add(table);
                uncertain.add(table.table());
                unknownUntil.put(table, end);
            } else if (known.doubted()) {
                uncertain.add(table.table());
                unknownUntil.put(table, end);
            } else if (known.from() != null) {
                unknownUntil.put(table, source.position(known.from()));
            }
        }
    }

    /** The tables whose layout is new to the pipeline. */
    public List<FollowedTable> renewed() {
        return renewed;
    }

    /** Those, and the ones whose layout was in doubt. */
    public List<Table> uncertain() {
        return uncertain;
    }

    Subscription subscription(FollowedTable table) {
        return table.subscription(unknownUntil.get(table));
    }

    /** Whether all changes to the table are being applied from the log, those that come by cascades and joins included. */
    boolean isKnown(FollowedTable table) {
        return Stream.concat(doubted.stream(), unknownUntil.keySet().stream())
                .noneMatch(unknown ->
                        unknown.equals(table) || unknown.descendants().contains(table));
    }

    void doubt(FollowedTable table) {
        changed |= doubted.add(table);
    }

    /** The log is applied up to this position. */
    void pass(Position applied) {
        changed |= unknownUntil.values().removeIf(applied::covers);
    }

    void save(Map<String, String> fields) {
        if (changed) {
            changed = false;
            Map<String, Checkpoint.Layout> saved = new TreeMap<>();
            digests.forEach((table, digest) -> {
                Position from = unknownUntil.get(table);
                saved.put(
                        table.name(),
                        new Checkpoint.Layout(digest, from == null ? null : from.text(), doubted.contains(table)));
            });
            fields.put(Checkpoint.LAYOUTS, Json.write(new Checkpoint.Layouts(saved)));
        }
    }
}
