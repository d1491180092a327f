package dev.instep.engine.state;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.engine.support.Texts;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.Footprint;
import dev.instep.engine.view.View;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The types of a view's texts. The writer stores them with the checkpoint, so reading the target needs no source.
 *
 * @param declaration tells whether the reader's file declares the view as the writer's does
 * @param fields of a hash view, its fields in order; none for whole documents
 */
public record Outline(
        String id,
        String declaration,
        List<ColumnType> placeholders,
        @Nullable ColumnType member,
        List<Field> fields) {

    /** A field of a hash view. */
    public record Field(String name, ColumnType type) {}

    /** The stored form: each view's outline, by its name. */
    public record Stored(String file, Map<String, Outline> views) {
        public Stored {
            views = new TreeMap<>(views);
        }

        public static Stored of(PipelineSpec spec, Blueprint blueprint) {
            Map<String, Outline> views = new HashMap<>();
            spec.views().forEach(view -> views.put(view.name(), Outline.of(spec, view, blueprint.declared(view))));
            return new Stored(Manifest.fileOf(spec), views);
        }
    }

    public Outline {
        placeholders = List.copyOf(placeholders);
        fields = List.copyOf(fields);
    }

    public static Outline of(PipelineSpec pipeline, ViewSpec spec, View view) {
        Footprint footprint = view.footprint();
        List<Column> columns = view.table().columns();
        List<Field> fields = new ArrayList<>();
        if (spec.kind() == ViewKind.HASH && !footprint.wholeDocuments()) {
            if (spec.columns().isEmpty()) {
                columns.forEach(column -> fields.add(new Field(column.name(), column.type())));
            }
            for (ViewSpec.Output output : spec.columns()) {
                fields.add(new Field(
                        output.name(),
                        columns.get(view.table().indexOf(output.column())).type()));
            }
        }
        return new Outline(
                view.id(), declarationOf(pipeline, spec), footprint.placeholders(), footprint.member(), fields);
    }

    public static String declarationOf(PipelineSpec pipeline, ViewSpec view) {
        return Texts.digest(pipeline.source().hosts(), pipeline.source().path(), Manifest.digestOf(view));
    }
}
