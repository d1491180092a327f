package dev.instep.engine.view;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.filter.Where;
import dev.instep.engine.key.KeyTemplate;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.engine.support.Texts;
import dev.instep.spi.RefusedException;
import dev.instep.spi.row.Cascade;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one declared view to its table, or refuses it with the cause. */
final class ViewCompiler {
    private final ViewSpec spec;
    private final KeyTemplate template;
    private final @Nullable Where where;

    ViewCompiler(ViewSpec spec) {
        this.spec = spec;
        this.template = KeyTemplate.parse(spec.key());
        this.where = spec.where() == null ? null : Where.parse(spec.where());
    }

    /** The columns that the view names. */
    List<String> fields() {
        List<String> fields = new ArrayList<>(template.placeholders());
        Stream.of(spec.member(), spec.score()).filter(Objects::nonNull).forEach(fields::add);
        spec.columns().forEach(output -> fields.add(output.column()));
        if (where != null) {
            fields.addAll(where.fields());
        }
        return fields;
    }

    View compile(Table table) {
        requireKey(table);
        Set<Integer> used = new TreeSet<>();
        fields().forEach(name -> used.add(column(table, name)));
        List<Integer> placeholders = template.placeholders().stream()
                .map(name -> column(table, name))
                .toList();
        int member = spec.member() == null ? DeclaredProjection.NO_MEMBER : column(table, spec.member());
        boolean wholeDocuments =
                spec.kind().holdsRow() && spec.columns().isEmpty() && table.document() != Table.NO_DOCUMENT;
        Map<String, Integer> outputs = Map.of();
        if (spec.kind().holdsRow()) {
            requireUnique(table, placeholders);
            outputs = outputs(table, wholeDocuments);
            used.addAll(wholeDocuments ? List.of(table.document()) : outputs.values());
        }
        List<ColumnType> types = placeholders.stream()
                .map(column -> table.columns().get(column).type())
                .toList();
        ColumnType memberType =
                spec.member() == null ? null : table.columns().get(member).type();
        String memberName =
                spec.member() == null ? null : table.columns().get(member).name();
        Footprint footprint = new Footprint(
                Texts.digest(
                        identity(table),
                        spec.kind(),
                        template.literals(),
                        names(table, placeholders),
                        types,
                        memberName,
                        memberType),
                spec.name(),
                Texts.digest(table.name(), spec.score(), spec.columns(), spec.where()),
                spec.kind(),
                template.literals(),
                types,
                memberType,
                List.copyOf(outputs.keySet()),
                wholeDocuments);
        Projection projection = new DeclaredProjection(
                List.copyOf(used),
                template.literals(),
                placeholders,
                member,
                content(table, outputs, wholeDocuments),
                where == null ? null : where.compile(table, name -> column(table, name)));
        return new View(
                footprint, table, projection, Placement.of(table, placeholders, member, spec.kind() == ViewKind.COUNT));
    }

    /** The index that finds a table's rows by the parent that they refer to. */
    static View referenceIndex(Table table, Cascade cascade) {
        requireKey(table);
        List<String> columns = names(table, cascade.columns());
        Footprint footprint = new Footprint(
                Texts.digest(table.name(), identity(table), columns),
                table.name() + "(" + String.join(", ", columns) + ")",
                "",
                null,
                List.of(""),
                List.of(),
                null,
                List.of(),
                false);
        Placement placement = Placement.of(table, cascade.columns(), DeclaredProjection.NO_MEMBER, true);
        return new View(footprint, table, new ReferenceKey(cascade.columns()), placement);
    }

    /** What row identities depend on. The schema is left out, so that a source can move to another database. */
    private static List<Object> identity(Table table) {
        return List.of(
                table.name().substring(table.name().indexOf('.') + 1),
                names(table, table.key()),
                table.key().stream()
                        .map(column -> table.columns().get(column).type())
                        .toList());
    }

    /** Columns by their name in the view; for whole documents, those that every one has. */
    private Map<String, Integer> outputs(Table table, boolean wholeDocuments) {
        Map<String, Integer> outputs = new LinkedHashMap<>();
        if (spec.columns().isEmpty()) {
            List<Integer> all = wholeDocuments
                    ? table.uniqueKeys().stream().findFirst().orElse(table.key())
                    : IntStream.range(0, table.columns().size()).boxed().toList();
            all.forEach(column -> outputs.put(table.columns().get(column).name(), column));
        }
        spec.columns().forEach(output -> outputs.put(output.name(), column(table, output.column())));
        return outputs;
    }

    private Content content(Table table, Map<String, Integer> outputs, boolean wholeDocuments) {
        List<String> names = List.copyOf(outputs.keySet());
        List<Integer> columns = List.copyOf(outputs.values());
        return switch (spec.kind()) {
            case JSON -> wholeDocuments ? RowContent.documentAsJson(table.document()) : RowContent.json(names, columns);
            case HASH ->
                wholeDocuments ? RowContent.documentAsRecord(table.document()) : RowContent.record(names, columns);
            case ZSET -> score(table, column(table, requireNonNull(spec.score())));
            case SET, COUNT -> Content.NONE;
        };
    }

    private static Content score(Table table, int column) {
        Column score = table.columns().get(column);
        if (!Score.suits(score.type())) {
            throw new RefusedException(
                    "The score '" + score.name() + "' has the type " + score.sourceType() + ".",
                    "Name a column of numbers, dates or times.");
        }
        return new Score(column);
    }

    private static void requireKey(Table table) {
        if (table.key().isEmpty()) {
            throw new RefusedException(
                    "The table " + table.name()
                            + " has no primary key, and no unique key without nulls, so its rows cannot be told apart.",
                    "Give it one, with ALTER TABLE ... ADD PRIMARY KEY (...).");
        }
    }

    private void requireUnique(Table table, List<Integer> placeholders) {
        if (!placeholders.containsAll(table.key())
                && table.uniqueKeys().stream().noneMatch(placeholders::containsAll)) {
            List<Integer> key = table.document() == Table.NO_DOCUMENT
                    ? table.key()
                    : table.uniqueKeys().stream().findFirst().orElse(table.key());
            throw new RefusedException(
                    "The key \"" + spec.key() + "\" covers neither the primary key of " + table.name()
                            + " nor a unique key, so two rows could give it.",
                    "Put {" + String.join("}:{", names(table, key))
                            + "} in the key, or use 'as: set' to collect rows.");
        }
    }

    private static int column(Table table, String name) {
        int column = table.indexOf(name);
        if (column < 0) {
            List<String> names = table.columns().stream().map(Column::name).toList();
            throw new RefusedException(
                    "The table " + table.name() + " has no column '" + name + "'.",
                    "Did you mean '" + Texts.nearest(name, names).orElse("") + "'? Its columns are: "
                            + String.join(", ", names) + ".");
        }
        return column;
    }

    private static List<String> names(Table table, List<Integer> columns) {
        return columns.stream()
                .map(column -> table.columns().get(column).name())
                .toList();
    }
}
