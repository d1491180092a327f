package dev.instep.simulation.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.Tuning;
import dev.instep.engine.state.Checkpoint;
import dev.instep.engine.state.Manifest;
import dev.instep.engine.view.Footprint;
import dev.instep.simulation.chance.BrokenPromise;
import dev.instep.simulation.chance.Timeline;
import dev.instep.simulation.source.Database;
import dev.instep.simulation.source.Sighting;
import dev.instep.simulation.source.Version;
import dev.instep.simulation.target.Key;
import dev.instep.simulation.target.Server;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.StoredState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks the target after every commit. From the engine it takes only the stored claims: the position, and which views
 * are being loaded or repaired.
 */
public final class Promises {
    private final Database database;
    private final Server server;
    private final Timeline timeline;
    private final Tuning tuning;
    private final Map<String, List<Declared>> files = new HashMap<>();
    private final List<Sighting> sightings = new ArrayList<>();
    private final Map<String, Key> foreign = new TreeMap<>();
    private final Map<Declared, Ratchet> ratchets = new HashMap<>();
    private String manifestText;
    private Manifest manifest;
    private Version position;
    private boolean tampered;
    private int disturbances;

    public Promises(Database database, Server server, Tuning tuning, Timeline timeline) {
        this.database = database;
        this.server = server;
        this.tuning = tuning;
        this.timeline = timeline;
        server.observe(this::committed);
    }

    public void declare(PipelineSpec spec, List<Declared> views) {
        files.put(Manifest.fileOf(spec), views);
    }

    /** The engine read a row for want of it in the log, so that row may run ahead. */
    public void sighted(Sighting sighting) {
        sightings.add(sighting);
    }

    /** Makes a key of the application's, which must stay as it is. */
    public void plant(String name) {
        Key key = Key.of(Shape.VALUE, "", "{\"theme\":\"dark\"}".getBytes(UTF_8));
        foreign.put(name, key);
        server.keys().put(name, key);
    }

    public boolean isForeign(String name) {
        return foreign.containsKey(name);
    }

    /**
     * Something other than the engine changed the target.
     *
     * @param unseen the views may now be wrong in a way that only a comparison can find
     */
    public void disturbed(boolean unseen) {
        tampered = unseen;
        disturbances++;
        ratchets.clear();
        position = null;
        server.keys().putAll(foreign);
    }

    public boolean isTampered() {
        return tampered;
    }

    public int disturbances() {
        return disturbances;
    }

    /** Takes the engine's word that a comparison has mended everything, and holds it to that from now on. */
    public void mended() {
        tampered = false;
    }

    private void committed(Commit commit) {
        foreign.forEach((name, key) -> {
            if (!key.equals(server.keys().get(name))) {
                throw new BrokenPromise("harmless", "the application's key " + name + " was changed");
            }
        });
        StoredState state = server.state(PipelineSpec.DEFAULT_NAME);
        boolean moved =
                position == null || !position.text().equals(state.fields().get(Checkpoint.POSITION));
        if (!moved && commit.writes().isEmpty() && !commit.state().containsKey(Checkpoint.WORK)) {
            return;
        }
        Checkpoint checkpoint = Checkpoint.read(state.fields()).orElse(null);
        timeline.note(() -> state.writer() + " commits " + summary(checkpoint) + " " + Reader.describe(commit));
        if (checkpoint != null) {
            readManifest(state);
            checkPosition(checkpoint);
            if (!tampered) {
                files.get(manifest.file()).forEach(view -> checkView(view, checkpoint));
            }
        }
    }

    private void readManifest(StoredState state) {
        if (!state.manifest().equals(manifestText)) {
            manifestText = state.manifest();
            manifest = Manifest.read(manifestText).orElseThrow();
            ratchets.keySet().retainAll(files.get(manifest.file()));
            timeline.note(() -> "the manifest has "
                    + manifest.views().stream()
                            .map(view -> view.name() + "=" + view.id())
                            .toList() + ", retired "
                    + manifest.retired().stream().map(Footprint::id).toList());
        }
    }

    private static String summary(Checkpoint checkpoint) {
        if (checkpoint == null) {
            return "no checkpoint";
        }
        return checkpoint.position()
                + (checkpoint.beyond().rows() > 0 ? "+" + checkpoint.beyond().rows() : "")
                + (checkpoint.ahead().isEmpty() ? "" : " ahead" + new TreeMap<>(checkpoint.ahead()))
                + (checkpoint.work().settled() ? "" : " due" + unsettled(checkpoint));
    }

    private static Set<String> unsettled(Checkpoint checkpoint) {
        Set<String> ids = new TreeSet<>(checkpoint.work().due().keySet());
        checkpoint.work().passes().forEach(pass -> ids.addAll(pass.views().keySet()));
        return ids;
    }

    private void checkPosition(Checkpoint checkpoint) {
        Version now = database.version(checkpoint.position());
        if (position != null && database.has(position) && database.has(now) && !now.covers(position)) {
            throw new BrokenPromise("one writer", "the stored position went back from " + position + " to " + now);
        }
        position = now;
        boolean countsRowsOnly = tuning.wholeBytes() == Tuning.DEFAULT.wholeBytes() && database.era() == 0;
        if (checkpoint.beyond().rows() > 0
                && countsRowsOnly
                && Stream.iterate(database.after(now), Objects::nonNull, database::after)
                        .noneMatch(later -> later.loggedItems() > tuning.wholeRows())) {
            throw new BrokenPromise("whole", "a small transaction after " + now + " is applied in pieces");
        }
    }

    private void checkView(Declared view, Checkpoint checkpoint) {
        if (manifest.retired().stream().anyMatch(old -> old.literals().get(0).equals(view.prefix()))) {
            return;
        }
        Set<String> unsettled = unsettled(checkpoint);
        boolean live = checkpoint.doubt().isEmpty()
                && checkpoint.beyond().rows() == 0
                && manifest.views().stream()
                        .noneMatch(stored -> stored.name().equals(view.name()) && unsettled.contains(stored.id()));
        Map<Declared.Place, String> entries = Reader.entries(view, server, foreign.keySet());
        if (live) {
            List<Sighting> ahead = ahead(
                    position,
                    sighting -> sighting.version().era() >= position.era() || !database.has(sighting.version()));
            require("whole", view, position, new Expectation(view, position, ahead).difference(entries));
        }
        // A failover takes the source itself back, and the views with it, until they have been repaired.
        boolean steady = database.era() == 0 || (live && position.era() == database.era());
        if (view.spec().kind().holdsRow() && (steady || ratchets.containsKey(view))) {
            ratchets.computeIfAbsent(view, unused -> new Ratchet()).advance(entries);
        }
    }

    private List<Sighting> ahead(Version version, Predicate<Sighting> counts) {
        return sightings.stream()
                .filter(sighting -> !version.covers(sighting.version()) && counts.test(sighting))
                .toList();
    }

    /** The source went back, so its views will too. */
    public void sourceWentBack() {
        ratchets.clear();
    }

    /** Every view must reflect all that was committed up to the goal, and nothing that the source has lost. */
    public void requireFresh(String promise, List<Declared> views, Version goal) {
        Version stored = database.version(
                server.state(PipelineSpec.DEFAULT_NAME).fields().get(Checkpoint.POSITION));
        if (!stored.covers(goal) || !database.has(stored)) {
            throw new BrokenPromise(promise, "the target is at " + stored + ", which does not cover " + goal);
        }
        if (!tampered) {
            views.forEach(view -> require(promise, view, stored, difference(view, stored)));
        }
    }

    public boolean isRight(List<Declared> views) {
        return views.stream().allMatch(view -> difference(view, database.end()).isEmpty());
    }

    private Optional<String> difference(Declared view, Version version) {
        return new Expectation(view, version, ahead(version, sighting -> database.has(sighting.version())))
                .difference(Reader.entries(view, server, foreign.keySet()));
    }

    private static void require(String promise, Declared view, Version version, Optional<String> difference) {
        difference.ifPresent(how -> {
            throw new BrokenPromise(promise, "in the view '" + view.name() + "' at " + version + ", " + how);
        });
    }

    /** No key may be left but the application's, and those that are expected. */
    public void requireOnly(String when, Predicate<String> expected) {
        server.keys().forEach((name, key) -> {
            boolean applications =
                    foreign.containsKey(name) || (key.type() == null && !name.startsWith(Server.BOOKKEEPING));
            if (!applications && !expected.test(name)) {
                throw new BrokenPromise(
                        "nothing left over", name + " " + key.members().keySet() + " remains " + when);
            }
        });
    }
}
