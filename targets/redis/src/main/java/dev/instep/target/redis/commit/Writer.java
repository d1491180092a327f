package dev.instep.target.redis.commit;

import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Damage;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Writes;
import java.util.List;

/** The part of {@link dev.instep.spi.target.Target} that holds the lease, and depends on the topology. */
public interface Writer {
    StoredState claim(String writer);

    /** Tells whether the next commit's transaction is now open, so that nothing else may be sent before it. */
    default boolean stage(List<Writes> next) {
        return false;
    }

    void send(Commit commit);

    List<Damage> confirm();

    void release();

    /** Removes the state and the manifest, under the fence. */
    void erase();
}
