package dev.instep.engine.view;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.key.KeyPattern;
import dev.instep.engine.key.KeyText;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.support.Json;
import dev.instep.spi.Problem;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.target.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a view leaves in the target. Stored in the manifest, so that its keys can be told from others, and removed, when
 * its definition is long gone.
 *
 * @param id stands for everything that decides where entries go; a change to that makes another view
 * @param definition stands for what decides their contents; a change to that calls for a repair
 * @param kind null for an index of references, which readers never see
 * @param literals the key's text around its placeholders
 * @param fields every field name that the view has written; of whole documents, the names that each one has
 */
public record Footprint(
        String id,
        String name,
        String definition,
        @Nullable ViewKind kind,
        List<String> literals,
        List<ColumnType> placeholders,
        @Nullable ColumnType member,
        List<String> fields,
        boolean wholeDocuments) {

    public KeyPattern pattern() {
        return new KeyPattern(literals, placeholders);
    }

    /** A problem for each view that could give the same key as one of another pipeline's. */
    public static List<Problem> overlaps(List<Footprint> views, String otherPipeline, List<Footprint> others) {
        List<Problem> problems = new ArrayList<>();
        for (Footprint view : views) {
            KeyPattern pattern = view.pattern();
            others.stream()
                    .filter(other -> view.kind != null && other.kind != null && pattern.overlaps(other.pattern()))
                    .forEach(other -> problems.add(Problem.error(
                            "View '" + view.name + "': it could give the same keys as the view '" + other.name
                                    + "' of the pipeline '" + otherPipeline + "'.",
                            "Give it another prefix or suffix.")));
        }
        return problems;
    }

    /** The same view, which may still hold entries with an earlier definition's fields. */
    public Footprint after(Footprint earlier) {
        if (wholeDocuments) {
            return this;
        }
        List<String> all = Stream.concat(earlier.fields.stream(), fields.stream())
                .distinct()
                .toList();
        return new Footprint(id, name, definition, kind, literals, placeholders, member, all, false);
    }

    /** Whether an entry in one of its keys has the view's type and shape, and so may be removed. */
    public boolean resembles(Entry place, byte[] value) {
        if (kind == null || Entry.isOtherType(value)) {
            return false;
        }
        return switch (kind) {
            case JSON ->
                hasOwnFields(Json.parts(value).stream().map(Json.Part::name).toList());
            case HASH -> hasOwnFields(Records.fields(value).keySet());
            case SET, ZSET -> KeyText.fits(requireNonNull(member), place.member());
            case COUNT -> KeyText.fits(ColumnType.INTEGER, value);
        };
    }

    private boolean hasOwnFields(Collection<String> names) {
        return wholeDocuments ? names.containsAll(fields) : !names.isEmpty() && fields.containsAll(names);
    }
}
