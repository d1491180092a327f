package dev.instep.engine.pipeline;

import dev.instep.engine.key.KeyPattern;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.state.Due;
import dev.instep.engine.state.Format;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.state.Neighbour;
import dev.instep.engine.support.SourceFailure;
import dev.instep.engine.support.Texts;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.Footprint;
import dev.instep.engine.view.View;
import dev.instep.spi.Problem;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Page;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Whether a file may run against this source and this target, and what its views then need. Changes nothing.
 *
 * @param state what the target held when this was decided
 * @param stored the manifest in that state
 * @param due what the new and the edited views need
 */
public record Admission(
        Blueprint blueprint, StoredState state, @Nullable Manifest stored, Map<View, Due> due, List<Problem> problems) {
    private static final int WALK_PAGE = 4000;

    /**
     * Runs every check.
     *
     * @param sourceMoved accept another source host or database
     * @param ownsKeys this process has seen the views to be the pipeline's, so their keys are, whatever was lost since
     */
    public static Admission of(PipelineSpec spec, Source source, Target target, boolean sourceMoved, boolean ownsKeys) {
        Blueprint blueprint = SourceFailure.guard(() -> Blueprint.compile(spec.views(), source));
        List<Problem> servers = new ArrayList<>(SourceFailure.guard(() -> source.check(blueprint.layouts())));
        servers.addAll(blueprint.problems());
        List<Problem> targetProblems = target.check();
        servers.addAll(targetProblems);
        if (targetProblems.stream().anyMatch(Problem::fatal)) {
            return new Admission(blueprint, new StoredState(null, 0, Map.of(), null), null, Map.of(), servers);
        }
        Map<String, String> written = target.tablesWritten(blueprint.outlets());
        List<Problem> feedback =
                SourceFailure.guard(() -> Feedback.between(written, spec.name(), source, blueprint.layouts()));
        servers.addAll(feedback.isEmpty() ? target.check(blueprint.outlets()) : feedback);
        blueprint.limitTo(target);
        servers.addAll(overlaps(blueprint, target));
        while (true) {
            StoredState state = target.state();
            Manifest stored = Manifest.read(state.manifest()).orElse(null);
            Admission admission =
                    new Admission(blueprint, state, stored, new LinkedHashMap<>(), new ArrayList<>(servers));
            if (stored != null) {
                admission.problems.addAll(mistakenIdentity(spec, stored, sourceMoved, blueprint.views()));
                admission.problems.replaceAll(Admission::withRepair);
            }
            admission.planViews(spec, target, ownsKeys);
            // Keys that a twin wrote while they were being looked for are not strangers.
            if (admission.problems.size() == servers.size()
                    || Objects.equals(state.manifest(), target.state().manifest())) {
                return admission;
            }
        }
    }

    /** Only a pipeline that is running notes by itself that it has missed changes. */
    private static Problem withRepair(Problem problem) {
        return problem.unlogged()
                ? Problem.unlogged(
                        problem.cause(),
                        problem.cure()
                                + " A run that is still going then repairs the views; after any other, run 'instep verify --repair'.")
                : problem;
    }

    /** Guards against two different pipelines under one name, each of which would remove the other's keys. */
    public static List<Problem> mistakenIdentity(
            PipelineSpec spec, Manifest stored, boolean sourceMoved, List<View> views) {
        List<Problem> problems = new ArrayList<>();
        String rename = "If this is another pipeline, give it a 'name' of its own";
        if (!sourceMoved && !stored.follows(spec.source())) {
            problems.add(Problem.error(
                    "The pipeline '" + spec.name() + "' in this target follows "
                            + stored.hosts().get(0) + "/" + stored.database() + ", not " + spec.source() + ".",
                    rename + "; if the database has moved, start once with 'instep run --source-moved'."));
        }
        boolean shared = stored.views().isEmpty()
                || stored.footprints().stream()
                        .anyMatch(old -> spec.views().stream()
                                        .anyMatch(view -> view.name().equals(old.name()))
                                || views.stream().anyMatch(view -> view.id().equals(old.id())));
        if (!shared) {
            problems.add(Problem.error(
                    "The pipeline '" + spec.name() + "' in this target has the views "
                            + stored.views().stream()
                                    .filter(view -> view.kind() != null)
                                    .map(Footprint::name)
                                    .toList() + ", and this file has none of them.",
                    rename + "; to replace it, run 'instep drop' with its old file first."));
        }
        return problems;
    }

    static List<Problem> overlaps(Blueprint blueprint, Target target) {
        List<Problem> problems = new ArrayList<>();
        target.otherManifests()
                .forEach((pipeline, json) -> problems.addAll(
                        Footprint.overlaps(blueprint.footprints(), pipeline, Neighbour.footprints(json))));
        return problems;
    }

    private void planViews(PipelineSpec spec, Target target, boolean ownsKeys) {
        Map<String, Footprint> known = new HashMap<>();
        footprints().forEach(view -> known.put(view.id(), view));
        List<View> added = new ArrayList<>();
        for (View view : blueprint.views()) {
            Footprint earlier = known.get(view.id());
            if (stored == null || earlier == null) {
                added.add(view);
                due.put(view, new Due(true, false, false, "it is new to the target"));
                continue;
            }
            view.succeed(earlier);
            if (stored.retired().contains(earlier)) {
                due.put(view, new Due(true, true, false, "it is back in the file"));
            } else if (!earlier.definition().equals(view.footprint().definition())) {
                due.put(view, new Due(true, true, false, "its definition changed"));
            } else if (stored.retired().stream().anyMatch(old -> blocks(old, view.footprint()))) {
                // A write into such a key fails, and the last writer may have died before it could note that.
                due.put(view, Due.repair("a removed view's keys of another type are in its way"));
            }
        }
        if (!added.isEmpty() && problems.stream().noneMatch(Problem::fatal)) {
            findKeys(added, target, view -> ownsKeys || adopts(spec, view));
        }
    }

    private static boolean blocks(Footprint old, Footprint view) {
        return old.hasKeys() && old.kind() != view.kind() && old.overlaps(view);
    }

    private boolean adopts(PipelineSpec spec, View view) {
        return spec.views().stream()
                        .anyMatch(each -> each.adopt() && each.name().equals(view.name()))
                // Under the same file, a view is new only because its table was altered.
                || (stored != null && stored.file().equals(Manifest.fileOf(spec)));
    }

    private void findKeys(List<View> added, Target target, Predicate<View> adopts) {
        Map<Space, View> open = new LinkedHashMap<>();
        added.forEach(view -> view.spaces().all().forEach(space -> open.put(space, view)));
        List<KeyPattern> ours = footprints().stream()
                .filter(Footprint::hasKeys)
                .map(Footprint::pattern)
                .toList();
        Walk walk = target.walk(List.copyOf(open.keySet()));
        Page page;
        do {
            page = walk.next(WALK_PAGE);
            page.entries().forEach((space, entries) -> {
                View view = open.get(space);
                if (view == null || entries.isEmpty()) {
                    return;
                }
                due.put(view, new Due(true, true, false, "it is taking over keys that are already there"));
                boolean adopted = view.kind() == null
                        || adopts.test(view)
                        || (space.outlet() != null && footprints().stream().anyMatch(view.footprint()::overlaps));
                Optional<Entry> stranger = entries.stream()
                        .filter(entry -> !adopted
                                && space.visible()
                                && ours.stream().noneMatch(pattern -> pattern.owns(entry.key())))
                        .findFirst();
                stranger.ifPresent(entry -> problems.add(occupied(view, entry)));
                if (adopted || stranger.isPresent()) {
                    open.values().removeIf(view::equals);
                }
            });
        } while (!page.last() && !open.isEmpty());
    }

    private static Problem occupied(View view, Entry found) {
        boolean keys = view.footprint().hasKeys();
        return Problem.error(
                "View '" + view.name() + "': the target already has "
                        + (keys ? "keys that it would own" : "rows under that name") + ", such as '"
                        + Texts.printable(found.key()) + "'.",
                "Choose another " + (keys ? "key" : "name")
                        + ", or add 'adopt: true' to let Instep overwrite and remove them.");
    }

    /** Whether the target has no record of the view, and holds none of its keys. */
    boolean isNew(View view) {
        Due needed = due.get(view);
        return needed != null && needed.loading() && !needed.dirty();
    }

    /** Whether the view takes over keys that were not being followed: another's, or its own from before it was removed. */
    boolean findsKeys(View view) {
        Due needed = due.get(view);
        return needed != null
                && needed.takesOver()
                && (stored == null
                        || stored.views().stream().noneMatch(live -> live.id().equals(view.id())));
    }

    private List<Footprint> footprints() {
        return stored == null ? List.of() : stored.footprints();
    }

    /** The manifest that the target is to hold from now on. */
    Manifest manifest(PipelineSpec spec, long startedAtMs) {
        return new Manifest(
                Format.CURRENT,
                spec.source().hosts(),
                spec.source().path(),
                Manifest.fileOf(spec),
                Math.max(startedAtMs, stored == null ? 0 : stored.startedAtMs()),
                blueprint.footprints(),
                footprints().stream()
                        .filter(old -> blueprint.view(old.id()) == null)
                        .toList());
    }
}
