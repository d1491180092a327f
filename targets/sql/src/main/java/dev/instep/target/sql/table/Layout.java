package dev.instep.target.sql.table;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Outlet;
import dev.instep.target.sql.column.Form;
import dev.instep.target.sql.column.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a view's table.
 *
 * @param parts in the table's order
 * @param key in the key's order
 */
public record Layout(Outlet outlet, Types types, List<Part> parts, List<Part> key) {
    /** In place of a source's column, for the column whose value is the entry's. */
    static final int COUNT = -1;

    /**
     * One column.
     *
     * @param source its index in the source's table, or {@link #COUNT}
     */
    record Part(String name, int source, Form form, boolean inKey) {}

    public static Layout of(Outlet outlet, Types types) {
        Table table = outlet.table();
        List<Integer> keyColumns = outlet.key().stream().distinct().toList();
        List<Form> keyForms =
                types.keyForms(keyColumns.stream().map(table.columns()::get).toList());
        Part[] key = new Part[keyColumns.size()];
        List<Part> parts = new ArrayList<>();
        for (Outlet.Field field : outlet.fields()) {
            int place = keyColumns.indexOf(field.column());
            if (place >= 0 && key[place] == null) {
                key[place] = new Part(field.name(), field.column(), keyForms.get(place), true);
                parts.add(key[place]);
            } else {
                parts.add(plain(field.name(), field.column(), table, types));
            }
        }
        if (outlet.kind() == Outlet.Kind.COUNT) {
            parts.add(new Part("count", COUNT, Types.count(), false));
        } else if (!outlet.listed() && table.document() != Table.NO_DOCUMENT) {
            parts.add(plain("document", table.document(), table, types));
        }
        return new Layout(outlet, types, List.copyOf(parts), List.of(key));
    }

    private static Part plain(String name, int column, Table table, Types types) {
        return new Part(name, column, types.form(table.columns().get(column)), false);
    }

    public String name() {
        return outlet.name();
    }

    static List<String> names(List<Part> parts) {
        return parts.stream().map(Part::name).toList();
    }

    /** A row with the cells of an entry's key; null if no row of the table could have it. */
    @Nullable
    Row searchFor(byte[] entryKey) {
        Row cells = outlet.keys().cells(entryKey);
        for (int i = 0; cells != null && i < key.size(); i++) {
            if (!key.get(i).form().isSearchable(cells, key.get(i).source())) {
                return null;
            }
        }
        return cells;
    }

    /** The source's cells of an entry that is put. */
    Row cellsOf(Entry entry) {
        return outlet.kind() == Outlet.Kind.COUNT
                ? requireNonNull(outlet.keys().cells(entry.key()))
                : outlet.row(requireNonNull(entry.value()));
    }
}
