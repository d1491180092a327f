package dev.instep.engine.state;

import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The holder of a pipeline's lease. One commit is in flight at a time, while the engine prepares the next. */
public final class Writer {
    private final Target target;
    private final UnaryOperator<Commit> form;
    private final List<Damage> damage = new ArrayList<>();
    private @Nullable Runnable inFlight;

    /** Takes a target whose lease has just been claimed. */
    public Writer(Target target) {
        this(target, UnaryOperator.identity());
    }

    /** The same, for a lease whose state has another form than the pipeline's. The entries must stay as they are. */
    public Writer(Target target, UnaryOperator<Commit> form) {
        this.target = target;
        this.form = form;
    }

    /** The target, with every commit so far in it. */
    public Target target() {
        Runnable stored = inFlight;
        if (stored != null) {
            inFlight = null;
            damage.addAll(target.confirm());
            stored.run();
        }
        return target;
    }

    /** The same for reading entries, which in some targets need not wait for a commit. */
    Target readable() {
        return target.readsInFlight() ? target : target();
    }

    /** Offers the entries of the commit that is about to be sent, if another is still in flight. */
    void stage(List<Writes> next) {
        if (inFlight != null) {
            target.stage(next);
        }
    }

    /** Starts a commit; {@code stored} runs once the target has confirmed it. */
    public void send(Commit commit, Runnable stored) {
        target().send(form.apply(commit));
        inFlight = stored;
    }

    public boolean hasDamage() {
        return !damage.isEmpty();
    }

    /** The damage reported so far. The caller answers for it in the next commit. */
    public List<Damage> takeDamage() {
        target();
        List<Damage> taken = List.copyOf(damage);
        damage.clear();
        return taken;
    }

    /** Commits without a session, which leaves any damage for the next one to plan for. */
    public void commitAlone(List<Writes> writes, Map<String, String> fields, @Nullable String manifest) {
        Map<String, String> state = new HashMap<>(fields);
        takeDamage().forEach(each -> state.put(Checkpoint.DOUBT, each.why()));
        send(new Commit(writes, state, manifest), () -> {});
        target();
    }

    /** Hands the lease over, so that a standby need not wait for it to lapse. */
    public void release() {
        target();
        if (hasDamage()) {
            commitAlone(List.of(), Map.of(), null);
        }
        target.release();
    }
}
