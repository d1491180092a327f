package dev.instep.engine.state;

import dev.instep.engine.support.Edges;
import dev.instep.engine.support.Json;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Commits entries together with the state of every part of a session.
 *
 * <p>Invariant: a part changes what it saves only in the same step as, and before, the commit that carries the entries
 * for it. A position saved early would lose changes for good.
 */
public final class Journal {
    private final Writer writer;
    private final Edges edges;
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, String> notes = new HashMap<>();
    private @Nullable Manifest manifest;
    private long committedAtMs;

    /** Something with state that must survive a crash. */
    public interface Part {
        /** Adds the fields that changed since the last call, and gives what to do once the target has them. */
        Runnable save(Map<String, String> fields);

        default void damaged(Damage damage) {}
    }

    public Journal(Writer writer, Edges edges) {
        this.writer = writer;
        this.edges = edges;
    }

    public void add(Part part) {
        parts.add(part);
    }

    /** Has the next commit carry a field. */
    public void note(String field, String value) {
        notes.put(field, value);
    }

    /** Has the next commit carry the manifest. */
    public void note(Manifest changed) {
        manifest = changed;
    }

    /** The target, with every commit so far in it. */
    public Target target() {
        return writer.target();
    }

    /** The same, only for reading entries by their places and keys. */
    public Target readable() {
        return writer.readable();
    }

    public boolean hasDamage() {
        return writer.hasDamage();
    }

    public long committedAtMs() {
        return committedAtMs;
    }

    public void commit(List<Writes> writes) {
        if (manifest == null && !writes.isEmpty()) {
            writer.stage(writes);
        }
        writer.takeDamage().forEach(damage -> parts.forEach(part -> part.damaged(damage)));
        Map<String, String> fields = new HashMap<>(notes);
        List<Runnable> stored = new ArrayList<>(parts.size());
        parts.forEach(part -> stored.add(part.save(fields)));
        Commit commit = new Commit(writes, fields, manifest == null ? null : Json.write(manifest));
        notes.clear();
        manifest = null;
        committedAtMs = edges.nowMs();
        writer.send(commit, () -> stored.forEach(Runnable::run));
    }
}
