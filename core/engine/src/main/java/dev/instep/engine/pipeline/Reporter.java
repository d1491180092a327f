package dev.instep.engine.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.engine.agenda.Agenda;
import dev.instep.engine.agenda.Progress;
import dev.instep.engine.batch.Trust;
import dev.instep.engine.join.Tables;
import dev.instep.engine.log.Follower;
import dev.instep.engine.reconcile.Reconciler;
import dev.instep.engine.state.Due;
import dev.instep.engine.status.PipelineStatus;
import dev.instep.engine.support.Edges;
import dev.instep.engine.view.Blueprint;
import dev.instep.engine.view.Spaces;
import dev.instep.engine.view.View;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Makes a session's status. What it asks of the source, it asks in the background. */
final class Reporter {
    private static final long SOURCE_POLL_MS = 10_000;
    private static final long RATE_PERIOD_MS = 1000;
    private static final int SET_ASIDE_EXAMPLES = 3;

    private final String name;
    private final String writer;
    private final Blueprint blueprint;
    private final Source source;
    private final Agenda agenda;
    private final Trust trust;
    private final Edges edges;
    private final Map<String, CompletableFuture<Long>> estimates = new HashMap<>();
    private final Map<Progress, Set<Table>> tablesOfPasses = new WeakHashMap<>();
    private CompletableFuture<Map<String, Long>> asking = CompletableFuture.completedFuture(Map.of());
    private Map<String, Long> gauges = Map.of();
    private long askAtMs;
    private long countedAtMs;
    private long counted;
    private long rate;

    Reporter(String name, String writer, Blueprint blueprint, Source source, Agenda agenda, Trust trust, Edges edges) {
        this.name = name;
        this.writer = writer;
        this.blueprint = blueprint;
        this.source = source;
        this.agenda = agenda;
        this.trust = trust;
        this.edges = edges;
        this.countedAtMs = edges.nowMs();
        this.askAtMs = countedAtMs + RATE_PERIOD_MS;
    }

    PipelineStatus status(Follower follower, Reconciler reconciler, Totals earlier, Target target) {
        long now = edges.nowMs();
        if (now - countedAtMs >= RATE_PERIOD_MS) {
            rate = (follower.changes() - counted) * 1000 / (now - countedAtMs);
            counted = follower.changes();
            countedAtMs = now;
        }
        gauges = valueOr(asking, gauges);
        if (now >= askAtMs && asking.isDone()) {
            askAtMs = now + SOURCE_POLL_MS;
            asking = edges.inBackground(source::gauges);
        }
        List<PipelineStatus.ViewStatus> views = blueprint.views().stream()
                .filter(view -> view.kind() != null)
                .map(view -> status(view, target))
                .toList();
        List<PipelineStatus.PassStatus> passes = reconciler.status(this::estimate);
        PipelineStatus.State state = PipelineStatus.State.FOLLOWING;
        if (!agenda.settled()) {
            state = views.stream().anyMatch(view -> view.state() == PipelineStatus.ViewState.LOADING)
                    ? PipelineStatus.State.LOADING
                    : PipelineStatus.State.REPAIRING;
        }
        String detail = follower.lag().isSilent()
                ? "The source has gone silent."
                : passes.stream()
                        .map(PipelineStatus.PassStatus::paused)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        return new PipelineStatus(
                name,
                state,
                detail,
                writer,
                follower.applied().text(),
                follower.lag().ms(),
                earlier.changes() + follower.changes(),
                rate,
                earlier.mended() + reconciler.mended(),
                Math.max(agenda.auditedAtMs(), earlier.chronicle().auditedAtMs()),
                views,
                passes,
                gauges,
                earlier.chronicle().history());
    }

    private PipelineStatus.ViewStatus status(View view, Target target) {
        long setAside = 0;
        List<String> examples = new ArrayList<>();
        if (trust.mayHaveSetAside(view)) {
            Space aside = view.spaces().aside();
            setAside =
                    Arrays.stream(target.sizes(aside, Spaces.ASIDE_KEYS).get()).sum();
            for (byte[] key : Spaces.ASIDE_KEYS) {
                target.first(aside, key, SET_ASIDE_EXAMPLES)
                        .get()
                        .forEach(entry -> examples.add(new String(requireNonNull(entry.value()), UTF_8)));
            }
            Collections.sort(examples);
            trust.setMayHaveSetAside(view, setAside > 0);
        }
        Optional<Due> due = agenda.needs(view);
        return new PipelineStatus.ViewStatus(
                view.name(),
                requireNonNull(view.kind()).word(),
                due.map(needed -> needed.loading()
                                ? PipelineStatus.ViewState.LOADING
                                : PipelineStatus.ViewState.REPAIRING)
                        .orElse(PipelineStatus.ViewState.LIVE),
                due.map(Due::why).orElse(null),
                setAside,
                examples);
    }

    private long estimate(Progress progress) {
        Set<Table> tables = tablesOfPasses.computeIfAbsent(progress, unused -> {
            Set<Table> all = progress.views().keySet().stream()
                    .map(View::table)
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            all.forEach(table -> estimates.put(
                    table.name(), edges.inBackground(() -> new Tables(blueprint, source).estimateRows(table))));
            return all;
        });
        return tables.stream()
                .mapToLong(table -> valueOr(requireNonNull(estimates.get(table.name())), 0L))
                .sum();
    }

    /** A figure that could not be had is no reason to stop; the log's reader notices a source that is down. */
    private static <T> T valueOr(CompletableFuture<T> future, T otherwise) {
        return future.isCompletedExceptionally() ? otherwise : future.getNow(otherwise);
    }
}
