package dev.instep.engine.agenda;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Due;
import dev.instep.engine.state.Journal;
import dev.instep.engine.support.Json;
import dev.instep.engine.support.Texts;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.FollowedTable;
import dev.instep.engine.view.Reference;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Damage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loads and repairs that are due or under way, and the audit's progress.
 *
 * <p>A view that becomes doubtful during its own pass is due again afterwards. The pass is not started over, so even a
 * table that is doubted all the time is read to its end.
 */
public final class Agenda implements Journal.Part {
    private static final Logger LOG = LoggerFactory.getLogger(Agenda.class);
    private static final int MAX_PASSES = 3;

    private final String pipeline;
    private final Blueprint blueprint;
    private final Map<View, Due> due = new LinkedHashMap<>();
    private final List<Progress> passes = new ArrayList<>();
    private final Set<View> gaps = new LinkedHashSet<>();
    private final Set<View> laterGaps = new LinkedHashSet<>();
    private @Nullable Progress audit;
    private int retired;
    private long auditedAtMs;
    private boolean changed = true;

    /**
     * Takes up stored work.
     *
     * @param fresh views whose earlier progress no longer counts, with what they need now
     */
    public Agenda(String pipeline, Blueprint blueprint, Checkpoint.Work work, Map<View, Due> fresh, int retired) {
        this.pipeline = pipeline;
        this.blueprint = blueprint;
        this.retired = retired;
        this.auditedAtMs = work.auditedAtMs();
        // A table's views are read together, so all of them leave a pass that one of them leaves.
        Set<String> restarted =
                fresh.keySet().stream().map(view -> view.table().name()).collect(Collectors.toSet());
        List<View> kept = blueprint.views().stream()
                .filter(view -> !restarted.contains(view.table().name()))
                .toList();
        for (View view : blueprint.views()) {
            Stream<Map<String, Due>> started = restarted.contains(view.table().name())
                    ? work.passes().stream().map(Checkpoint.Pass::views)
                    : Stream.empty();
            Stream.concat(started, Stream.of(work.due()))
                    .map(views -> views.get(view.id()))
                    .filter(Objects::nonNull)
                    .forEach(earlier -> due.merge(view, earlier, Due::and));
        }
        work.passes().forEach(pass -> passes.add(Progress.restore(pass, kept)));
        audit = work.audit() == null
                ? null
                : Progress.restore(work.audit(), kept).asCheck();
        work.gaps().stream().map(blueprint::view).filter(Objects::nonNull).forEach(gaps::add);
        fresh.forEach(this::require);
    }

    private void require(View view, Due needed) {
        if (!needed.dirty() && !view.isScanned(false)) {
            return;
        }
        if (!due.containsKey(view) && view.kind() != null) {
            LOG.info(
                    "{}: {} '{}': {}", pipeline, needed.loading() ? "loading" : "repairing", view.name(), needed.why());
        }
        due.merge(view, needed, Due::and);
        changed = true;
    }

    public void viewDoubted(View view, String why) {
        if (view.isTracker()) {
            require(view, Due.repair(why));
            tableChanged(blueprint.tableOf(view).joinedBy(view), why);
        } else if (view.kind() == null) {
            tableChanged(blueprint.tableOf(view), why);
        } else {
            require(view, Due.repair(why));
        }
    }

    /** The table's rows changed unseen, and so may those of every table that it cascades to. */
    public void tableChanged(FollowedTable table, String why) {
        Stream.concat(Stream.of(table), table.descendants().stream())
                .flatMap(each -> each.views().stream())
                .forEach(view -> {
                    require(view, Due.repair(why));
                    markGap(view);
                });
    }

    /** The documents that hold some embedded rows are out of date; see {@link Due#scope()}. */
    public void documentsChanged(FollowedTable joined, List<String> scope, String why) {
        joined.views().forEach(view -> require(view, new Due(false, false, false, why, scope)));
    }

    /** Some of the changes to the view's table were not seen. A repair makes up for that, except in a stream. */
    public void markGap(View view) {
        if (view.kind() == ViewKind.STREAM) {
            changed |= gaps.add(view);
        }
    }

    /**
     * The same, where more may be missed until the view's pass has ended or the log has caught up. One marker then stands for
     * all, since each costs a walk of the stream's keys.
     */
    public void markGapLater(View view) {
        if (view.kind() == ViewKind.STREAM) {
            changed |= laterGaps.add(view);
        }
    }

    /** The streams whose markers were put off, and now wait only for the log to catch up. */
    public List<View> gapsAwaitingLog() {
        return laterGaps.isEmpty()
                ? List.of()
                : laterGaps.stream().filter(view -> needs(view).isEmpty()).toList();
    }

    public void caughtUp() {
        List<View> ripe = gapsAwaitingLog();
        gaps.addAll(ripe);
        laterGaps.removeAll(ripe);
    }

    /** The streams that have missed changes, and do not say so yet. */
    public Set<View> gaps() {
        return gaps;
    }

    public void gapsMarked(List<View> views) {
        changed |= gaps.removeAll(views);
    }

    /** A cascade is being traced through a reference. If its index is not complete, the trail beyond it may be lost. */
    public void cascading(Reference reference) {
        View index = reference.index();
        boolean incomplete = (due.containsKey(index) && !due.get(index).complete())
                || passes.stream()
                        .anyMatch(pass -> pass.isUnread(index)
                                && !requireNonNull(pass.views().get(index)).complete());
        if (incomplete) {
            Due again = new Due(
                    false,
                    true,
                    true,
                    "a cascade passed through " + reference.child().name() + " while it was being read");
            reference.child().descendants().forEach(table -> table.views().forEach(view -> require(view, again)));
            // A tracker learns of rows from documents, and so may know of some that the index does not.
            reference.child().views().stream().filter(View::isTracker).forEach(view -> require(view, again));
        }
    }

    @Override
    public void damaged(Damage damage) {
        blueprint.views().stream()
                .filter(view -> view.spaces().all().stream().anyMatch(damage.affects()))
                .forEach(view -> {
                    viewDoubted(view, Texts.printable(damage.why()));
                    markGap(view);
                });
    }

    /** The passes under way, after dropping those that are done and starting one for what is due. */
    public List<Progress> passes() {
        changed |= passes.removeIf(Progress::done);
        if (!due.isEmpty() && passes.size() < MAX_PASSES) {
            Set<String> busy = new HashSet<>();
            passes.forEach(pass ->
                    pass.views().keySet().forEach(view -> busy.add(view.table().name())));
            Map<View, Due> free = new LinkedHashMap<>(due);
            free.keySet().removeIf(view -> busy.contains(view.table().name()));
            if (!free.isEmpty()) {
                due.keySet().removeAll(free.keySet());
                passes.add(new Progress(free));
            }
        }
        return passes;
    }

    /** What the view still needs, if anything. */
    public Optional<Due> needs(View view) {
        if (settled()) {
            return Optional.empty();
        }
        return Stream.concat(passes.stream().map(Progress::views), Stream.of(due))
                .map(views -> views.get(view))
                .filter(Objects::nonNull)
                .reduce(Due::and);
    }

    public boolean underRepair(View view) {
        return needs(view).filter(Due::dirty).isPresent();
    }

    /** Whether no load, repair or removal is due. */
    public boolean settled() {
        return due.isEmpty()
                && gaps.isEmpty()
                && laterGaps.isEmpty()
                && retired == 0
                && passes.stream().allMatch(Progress::done);
    }

    public void retiredRemoved() {
        retired = 0;
        changed = true;
    }

    public @Nullable Progress audit() {
        return audit;
    }

    public Progress startAudit() {
        audit = Progress.checking(blueprint.views(), "the audit");
        return audit;
    }

    public void endAudit(long nowMs) {
        audit = null;
        auditedAtMs = nowMs;
        changed = true;
    }

    public long auditedAtMs() {
        return auditedAtMs;
    }

    @Override
    public Runnable save(Map<String, String> fields) {
        if (changed || passes.stream().anyMatch(Progress::changed) || (audit != null && audit.changed())) {
            changed = false;
            Map<String, Due> byId = new HashMap<>();
            due.forEach((view, needed) -> byId.put(view.id(), needed));
            List<Checkpoint.Pass> saved = passes.stream()
                    .map(Progress::save)
                    .filter(pass -> !pass.views().isEmpty())
                    .toList();
            fields.put(
                    Checkpoint.WORK,
                    Json.write(new Checkpoint.Work(
                            byId,
                            saved,
                            audit == null ? null : audit.save(),
                            retired,
                            Stream.concat(gaps.stream(), laterGaps.stream())
                                    .distinct()
                                    .map(View::id)
                                    .toList(),
                            auditedAtMs)));
        }
        return () -> {};
    }
}
