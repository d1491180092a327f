package dev.instep.target.sql;

import dev.instep.spi.Problem;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Outlet;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Walk;
import dev.instep.target.sql.column.Types;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Product;
import dev.instep.target.sql.state.Lease;
import dev.instep.target.sql.state.StateTables;
import dev.instep.target.sql.state.Witnesses;
import dev.instep.target.sql.state.WrittenColumns;
import dev.instep.target.sql.table.Definition;
import dev.instep.target.sql.table.Layout;
import dev.instep.target.sql.table.RowReads;
import dev.instep.target.sql.table.RowWrites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of a pipeline's views. Used by one thread. */
final class ViewTables implements AutoCloseable {
    private final Database database;
    private final Types types;
    private final Supplier<Source> opener;
    private final WrittenColumns written;
    private final Map<String, Layout> layouts = new HashMap<>();
    private final Map<String, Optional<RowReads>> reads = new HashMap<>();
    private @Nullable Source source;

    /**
     * Connects no further yet.
     *
     * @param opener opens the same database as a source
     */
    ViewTables(Database database, String pipeline, Product origin, Supplier<Source> opener) {
        this.database = database;
        this.types = Types.of(database, origin);
        this.opener = opener;
        this.written = new WrittenColumns(database, pipeline);
    }

    @SuppressWarnings("ReferenceEquality") // Each session compiles its outlets anew.
    Layout layout(Outlet outlet) {
        Layout layout = layouts.get(outlet.name());
        if (layout == null || layout.outlet() != outlet) {
            layout = Layout.of(outlet, types);
            layouts.put(outlet.name(), layout);
            reads.remove(outlet.name());
        }
        return layout;
    }

    List<Problem> check(List<Outlet> outlets) {
        List<Problem> problems = new ArrayList<>();
        for (Outlet outlet : outlets) {
            if (StateTables.ALL.contains(outlet.name().toLowerCase(Locale.ROOT))) {
                problems.add(Problem.error(
                        "View '" + outlet.name() + "': Instep keeps its state in that table.",
                        "Give it another name."));
            } else {
                problems.addAll(new Definition(database, layout(outlet)).check(written));
            }
        }
        if (problems.stream().noneMatch(Problem::fatal)) {
            problems.addAll(
                    database.checkRights(outlets.stream().map(Outlet::name).toList()));
        }
        return problems;
    }

    void prepare(List<Outlet> outlets, Lease lease) {
        Map<String, Witnesses.Probe> probes = new LinkedHashMap<>();
        for (Outlet outlet : outlets) {
            Layout layout = layout(outlet);
            new Definition(database, layout).apply(lease, written);
            probes.put(outlet.name(), key -> RowWrites.probe(database, layout, key));
        }
        reads.clear();
        lease.watch(probes);
    }

    Map<String, String> locate(List<Outlet> outlets) {
        Map<String, String> names = new HashMap<>();
        Stream.concat(outlets.stream().map(Outlet::name), StateTables.ALL.stream())
                .forEach(name -> source().locate(database.spelled(name)).ifPresent(where -> names.put(where, name)));
        return names;
    }

    Lease.TableChange change(Outlet outlet, List<Entry> entries) {
        return new Lease.TableChange(outlet.name(), RowWrites.statements(database, layout(outlet), entries), entries);
    }

    List<byte @Nullable []> values(Outlet outlet, List<Entry> places) {
        Optional<RowReads> rows = reads(outlet);
        return rows.isPresent() ? rows.get().values(places) : Arrays.asList(new byte[places.size()][]);
    }

    Walk walk(Space space, Outlet outlet) {
        return reads(outlet)
                .flatMap(rows -> rows.walk(space))
                .orElseGet(() -> RowReads.glance(database, space, outlet.name()));
    }

    private Optional<RowReads> reads(Outlet outlet) {
        Layout layout = layout(outlet);
        return reads.computeIfAbsent(outlet.name(), name -> RowReads.of(database, layout, this::source));
    }

    private Source source() {
        if (source == null) {
            source = opener.get();
        }
        return source;
    }

    @Override
    public void close() {
        if (source != null) {
            source.close();
        }
    }
}
