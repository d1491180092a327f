package dev.instep.engine.join;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.view.Level;
import dev.instep.engine.view.LevelRows;
import dev.instep.engine.view.Link;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.RowBuilder;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * Reads one level's rows for many links at once, and sorts them by link.
 *
 * <p>Equality is the database's. Where a row's bytes do not tell which link it answers, fewer are asked at a time, down
 * to one.
 */
final class Matches {
    static final int MAX_VALUES = 2000;
    private static final int MAX_ROWS = 200_000;

    private final Snapshot snapshot;
    private final Level level;
    private final LevelRows rows;
    private final LongConsumer spend;
    private final RowBuilder builder = new RowBuilder();
    private final Map<Link, List<Row>> found = new HashMap<>();

    private Matches(Snapshot snapshot, Level level, LevelRows rows, LongConsumer spend) {
        this.snapshot = snapshot;
        this.level = level;
        this.rows = rows;
        this.spend = spend;
    }

    /** The rows of each link that has any; {@code spend} is told their weight. */
    static Map<Link, List<Row>> read(
            Snapshot snapshot, Level level, LevelRows rows, Set<Link> links, LongConsumer spend) {
        Matches matches = new Matches(snapshot, level, rows, spend);
        boolean exact = level.columns().stream()
                .allMatch(column -> comparesAsBytes(level.table().table(), column));
        Set<String> spellings = new HashSet<>();
        List<Link> distinct = new ArrayList<>();
        for (Link link : links) {
            String folded = exact ? "" : link.folded();
            if (exact || (folded != null && spellings.add(folded))) {
                distinct.add(link);
            } else {
                matches.read(List.of(link));
            }
        }
        for (int start = 0; start < distinct.size(); start += MAX_VALUES) {
            matches.read(distinct.subList(start, Math.min(distinct.size(), start + MAX_VALUES)));
        }
        return matches.found;
    }

    /** Whether the database takes two values for equal only if their bytes are. */
    static boolean comparesAsBytes(Table table, int column) {
        ColumnType type = table.columns().get(column).type();
        return type == ColumnType.INTEGER || type == ColumnType.UUID || type == ColumnType.DATE;
    }

    /** Whether an element of an array that is none of the links asked for may be one in another spelling. */
    private static boolean mayAnswerMore(List<Link> elements, Set<Link> asked, Set<String> spellings) {
        return elements.stream()
                .filter(element -> !asked.contains(element))
                .map(Link::folded)
                .anyMatch(folded -> folded == null || spellings.contains(folded));
    }

    private void read(List<Link> links) {
        List<Row> values = links.stream()
                .map(link -> requireNonNull(link.row(level.table().table(), level.columns(), builder)))
                .toList();
        List<Row> matching = snapshot.readAtMost(level.selection(), level.columns(), values, MAX_ROWS)
                .orElseThrow(TooLargeException::new);
        Set<Link> asked = new HashSet<>(links);
        Set<String> spellings = level.table().table().document() == Table.NO_DOCUMENT
                ? Set.of()
                : links.stream().map(Link::folded).filter(Objects::nonNull).collect(Collectors.toSet());
        Map<Link, List<Row>> sorted = new HashMap<>();
        long weight = 0;
        for (Row row : matching) {
            List<Link> own = rows.links(row);
            List<Link> answered = own.size() == 1 && asked.contains(own.get(0))
                    ? own
                    : own.stream().filter(asked::contains).distinct().toList();
            if (links.size() > 1
                    && (answered.isEmpty() || (answered.size() < own.size() && mayAnswerMore(own, asked, spellings)))) {
                read(links.subList(0, links.size() / 2));
                read(links.subList(links.size() / 2, links.size()));
                return;
            }
            for (Link link : answered.isEmpty() && own.stream().anyMatch(links.get(0)::mayEqual) ? links : answered) {
                sorted.computeIfAbsent(link, unused -> new ArrayList<>(4)).add(row);
            }
            weight += row.weight();
        }
        spend.accept(weight);
        found.putAll(sorted);
    }
}
