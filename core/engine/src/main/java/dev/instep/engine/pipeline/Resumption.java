package dev.instep.engine.pipeline;

import dev.instep.engine.log.Layouts;
import dev.instep.engine.log.Start;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Due;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.FollowedTable;
import dev.instep.engine.view.View;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.StoredState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a session takes up the log, and what that leaves to reconcile.
 *
 * @param fresh the views whose earlier progress no longer counts, with what they need now
 * @param missed the views that have keys, and some of whose changes the log will not give
 */
record Resumption(Start start, Checkpoint.Work work, Map<View, Due> fresh, List<View> missed) {
    /**
     * Goes on from the checkpoint if the log leads on from it; else from the log's end, with every view to be repaired.
     *
     * @param lost why the checkpoint is already known to be of no use
     */
    static Resumption of(
            PipelineSpec spec, Admission admission, StoredState state, Source source, @Nullable String lost) {
        Blueprint blueprint = admission.blueprint();
        Checkpoint checkpoint = Checkpoint.read(state.fields()).orElse(null);
        Optional<String> whyNot =
                lost != null ? Optional.of(lost) : whyUnusable(spec, admission.stored(), checkpoint, source);
        Checkpoint usable = whyNot.isPresent() ? null : checkpoint;
        Position position =
                source.prepare(blueprint.layouts(), usable == null ? null : source.position(usable.position()));
        if (usable == null && !blueprint.isCurrent(source)) {
            // That change lies before the position, so the log would never tell of it.
            throw new UnavailableException("A table was altered while the pipeline was starting.");
        }
        Position end = source.end();
        Layouts layouts = new Layouts(blueprint, usable == null ? Map.of() : usable.layouts(), source, end);
        Map<String, Position> ahead = new HashMap<>();
        Map<View, Due> fresh = new LinkedHashMap<>();
        if (usable != null) {
            usable.ahead().forEach((table, until) -> ahead.put(table, source.position(until)));
        }
        for (FollowedTable table : layouts.renewed()) {
            Due due = Due.repair(whyNot.orElse("the layout of " + table.name() + " may have changed"));
            Stream.concat(Stream.of(table), table.descendants().stream())
                    .flatMap(each -> each.views().stream())
                    .forEach(view -> fresh.put(view, due));
        }
        List<View> missed = blueprint.views().stream()
                .filter(view -> admission.findsKeys(view) || (fresh.containsKey(view) && !admission.isNew(view)))
                .toList();
        if (usable != null && !usable.doubt().isEmpty()) {
            blueprint.views().forEach(view -> fresh.put(view, Due.repair(usable.doubt())));
        }
        fresh.putAll(admission.due());
        return new Resumption(
                new Start(
                        source.renew(position, layouts.uncertain()),
                        usable == null ? position : source.position(usable.reflected()),
                        usable == null ? Checkpoint.Beyond.NOTHING : usable.beyond(),
                        end,
                        layouts,
                        ahead),
                Checkpoint.work(state.fields())
                        .filter(work -> admission.stored() != null)
                        .orElse(Checkpoint.Work.NONE),
                fresh,
                missed);
    }

    private static Optional<String> whyUnusable(
            PipelineSpec spec, @Nullable Manifest manifest, @Nullable Checkpoint checkpoint, Source source) {
        if (manifest == null || checkpoint == null) {
            return Optional.of("the target holds no position");
        }
        if (!manifest.follows(spec.source())) {
            return Optional.of("the source has moved");
        }
        List<Position> seen;
        Position position;
        try {
            position = source.position(checkpoint.position());
            Position unused = source.position(checkpoint.reflected());
            seen = Stream.concat(
                            checkpoint.ahead().values().stream(),
                            checkpoint.layouts().values().stream().map(Checkpoint.Layout::from))
                    .filter(Objects::nonNull)
                    .map(source::position)
                    .toList();
        } catch (RuntimeException unreadable) {
            return Optional.of("the stored position is damaged");
        }
        return source.whyLost(position)
                .or(() -> seen.isEmpty() || seen.stream().allMatch(source.end()::covers)
                        ? Optional.empty()
                        : Optional.of("the source no longer has commits that were read from it"));
    }
}
