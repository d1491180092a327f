package dev.instep.engine.state;

import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.support.Json;
import dev.instep.engine.view.Footprint;
import dev.instep.spi.row.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline reads of another's manifest. Every format keeps these fields, so that the pipelines of one target
 * can be upgraded one at a time.
 */
public record Neighbour(List<Claim> views, List<Claim> retired) {
    /** A view's claim to keys. A kind or type of a later release is taken to claim all that it could. */
    public record Claim(String name, @Nullable String kind, List<String> literals, List<String> placeholders) {
        private Footprint footprint() {
            return new Footprint(
                    "",
                    name,
                    "",
                    kind == null ? null : named(kind, ViewKind.JSON),
                    literals,
                    placeholders.stream()
                            .map(type -> named(type, ColumnType.TEXT))
                            .toList(),
                    null,
                    List.of(),
                    false,
                    false);
        }
    }

    public Neighbour {
        views = List.copyOf(views);
        retired = List.copyOf(retired);
    }

    /** Good only for finding overlaps. A damaged manifest claims nothing. */
    public static List<Footprint> footprints(String manifest) {
        return Json.read(manifest, Neighbour.class).stream()
                .flatMap(neighbour -> Stream.concat(neighbour.views.stream(), neighbour.retired.stream()))
                .map(Claim::footprint)
                .toList();
    }

    private static <E extends Enum<E>> E named(String name, E otherwise) {
        return Stream.of(otherwise.getDeclaringClass().getEnumConstants())
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(otherwise);
    }
}
