package dev.instep.target.redis.entries;

import static dev.instep.target.redis.wire.Commands.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.target.Damage;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Fields;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Writes;
import dev.instep.target.redis.entries.Misfits.MetBy;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Turns one commit's entries into as few commands as possible, and their errors into damage. Reused for each commit.
 *
 * <p>This is the hot path. Redis's cost is mostly for each command, so one command takes all the keys, or all the
 * members of a key, that it can.
 */
public final class EntryWrites {
    private static final byte[] MSET = bytes("MSET");
    private static final byte[] PSETEX = bytes("PSETEX");
    private static final byte[] PEXPIRE = bytes("PEXPIRE");
    private static final byte[] PERSIST = bytes("PERSIST");
    private static final byte[] XADD = bytes("XADD");
    private static final byte[] MAXLEN = bytes("MAXLEN");
    private static final byte[] NEW_ID = bytes("*");
    private static final byte[] UNLINK = bytes("UNLINK");

    private final Keys keys;
    private final Misfits misfits;
    private final boolean sharded;
    private final Commands commands;
    private final KeyGroups groups = new KeyGroups();
    private final List<Space> spaceOfStep = new ArrayList<>();
    private final BitSet stepsThatPutMembers = new BitSet();
    private final Map<String, Damage> damageBySpace = new LinkedHashMap<>();

    /** Encodes into the given commands, which are reused too. */
    public EntryWrites(Keys keys, Misfits misfits, boolean sharded, Commands commands) {
        this.commands = commands;
        this.keys = keys;
        this.misfits = misfits;
        this.sharded = sharded;
    }

    /** The commands, valid until the next call. Each of them has a short reply. */
    public Commands encode(List<Writes> all) {
        commands.clear();
        spaceOfStep.clear();
        stepsThatPutMembers.clear();
        damageBySpace.clear();
        for (Writes writes : all) {
            Space space = writes.space();
            byte[] prefix = keys.prefix(space);
            switch (space.shape()) {
                case VALUE -> values(prefix, writes.entries(), space.ttlMs());
                case RECORD -> records(prefix, writes.entries(), space.ttlMs());
                case STREAM -> stream(prefix, writes);
                case EVENTS -> throw new IllegalArgumentException("Redis holds no topics");
                case SET, RANKING, MAP -> members(prefix, writes);
            }
            while (spaceOfStep.size() < commands.steps()) {
                spaceOfStep.add(space);
            }
        }
        return commands;
    }

    /** Takes note of a step that failed while the rest of the commit took effect. */
    public void failed(int step, ErrorReply error) {
        byte[] key = commands.key(step);
        if (!ErrorReply.isWrongType(error)) {
            damaged(spaceOfStep.get(step), key, "could not be written (" + error.text() + ")");
        } else if (stepsThatPutMembers.get(step)) {
            misfits.remember(key, MetBy.PUT);
            damaged(spaceOfStep.get(step), key, "has another type (WRONGTYPE)");
        }
    }

    /** The first damage to each space in this commit. */
    public List<Damage> damage() {
        return List.copyOf(damageBySpace.values());
    }

    private void values(byte[] prefix, List<Entry> entries, long ttlMs) {
        byte[] ttl = bytes(Long.toString(ttlMs));
        int puts = 0;
        for (int index = 0; index < entries.size(); index++) {
            puts += entries.get(index).value() == null ? 0 : 1;
        }
        unlink(prefix, entries, entries.size() - puts, entry -> entry.value() == null);
        boolean started = false;
        for (int index = 0; index < entries.size(); index++) {
            Entry entry = entries.get(index);
            byte[] value = entry.value();
            if (value != null && ttlMs > 0) {
                byte[] key = Keys.join(prefix, entry.key());
                commands.step(key)
                        .command(PSETEX, 3)
                        .argument(key)
                        .argument(ttl)
                        .argument(value);
            } else if (value != null) {
                byte[] key = Keys.join(prefix, entry.key());
                if (sharded || !started) {
                    commands.step(key).command(MSET, sharded ? 2 : 2 * puts);
                    started = true;
                }
                commands.argument(key).argument(value);
            }
        }
    }

    private void records(byte[] prefix, List<Entry> entries, long ttlMs) {
        byte[] ttl = bytes(Long.toString(ttlMs));
        if (!sharded) {
            unlink(prefix, entries, entries.size(), entry -> true);
        }
        for (Entry entry : entries) {
            byte[] key = Keys.join(prefix, entry.key());
            byte[] value = entry.value();
            List<byte[]> fields = value == null ? List.of() : Fields.unpack(value);
            if (sharded) {
                // In one step with the new fields, so that no reader finds the key absent.
                commands.step(key).command(UNLINK, 1).argument(key);
            } else if (!fields.isEmpty()) {
                commands.step(key);
            }
            if (!fields.isEmpty()) {
                commands.command(MemberCommands.MAP.put, 1 + fields.size()).argument(key);
                fields.forEach(commands::argument);
                if (ttlMs > 0) {
                    commands.command(PEXPIRE, 2).argument(key).argument(ttl);
                }
            }
        }
    }

    /** A key of another type makes way once a change has met it. A marker alone leaves it be, as it may be foreign. */
    private void stream(byte[] prefix, Writes writes) {
        byte[] keep = bytes(Integer.toString(writes.space().keep()));
        for (Entry entry : writes.entries()) {
            byte[] key = Keys.join(prefix, entry.key());
            byte[] value = entry.value();
            commands.step(key);
            if (value == null || misfits.forget(key) == MetBy.PUT) {
                commands.command(UNLINK, 1).argument(key);
            }
            if (value != null) {
                List<byte[]> fields = Fields.unpack(value);
                stepsThatPutMembers.set(commands.steps() - 1, !writes.events().isEmpty());
                commands.command(XADD, 4 + fields.size())
                        .argument(key)
                        .argument(MAXLEN)
                        .argument(keep)
                        .argument(NEW_ID);
                fields.forEach(commands::argument);
                if (writes.takesOver()) {
                    commands.command(PERSIST, 1).argument(key);
                }
            }
        }
    }

    private void unlink(byte[] prefix, List<Entry> entries, int count, Predicate<Entry> chosen) {
        for (int index = 0, done = 0; done < count; index++) {
            Entry entry = entries.get(index);
            if (chosen.test(entry)) {
                byte[] key = Keys.join(prefix, entry.key());
                if (sharded || done == 0) {
                    commands.step(key).command(UNLINK, sharded ? 1 : count);
                }
                commands.argument(key);
                done++;
            }
        }
    }

    private void members(byte[] prefix, Writes writes) {
        MemberCommands kind = MemberCommands.of(writes.space().shape());
        groups.group(writes.entries());
        for (int group = 0; group < groups.count(); group++) {
            membersOfKey(writes, kind, prefix, groups.first(group));
        }
    }

    private void membersOfKey(Writes writes, MemberCommands kind, byte[] prefix, int first) {
        Space space = writes.space();
        List<Entry> entries = writes.entries();
        byte[] key = Keys.join(prefix, entries.get(first).key());
        int puts = 0;
        int removals = 0;
        for (int index = first; index != KeyGroups.END; index = groups.next(index)) {
            if (entries.get(index).value() == null) {
                removals++;
            } else {
                puts++;
            }
        }
        commands.step(key);
        // Among a view's keys, one of another type is foreign until the source gives it.
        MetBy misfit = puts > 0 || !space.visible() ? misfits.forget(key) : null;
        if (misfit != null) {
            commands.command(UNLINK, 1).argument(key);
            if (misfit == MetBy.READ) {
                // The read may have been no repair's, and then nothing else brings back the other members.
                damaged(space, key, "had another type, and was replaced");
            }
        }
        if (puts > 0) {
            stepsThatPutMembers.set(commands.steps() - 1);
            commands.command(kind.put, 1 + puts * kind.width()).argument(key);
            for (int index = first; index != KeyGroups.END; index = groups.next(index)) {
                put(kind, entries.get(index));
            }
            if (writes.takesOver()) {
                commands.command(PERSIST, 1).argument(key);
            }
        }
        if (removals > 0) {
            commands.command(kind.remove, 1 + removals).argument(key);
            for (int index = first; index != KeyGroups.END; index = groups.next(index)) {
                if (entries.get(index).value() == null) {
                    commands.argument(entries.get(index).member());
                }
            }
        }
    }

    private void put(MemberCommands kind, Entry entry) {
        byte[] value = entry.value();
        if (value == null) {
            return;
        }
        if (kind == MemberCommands.RANKING) {
            commands.argument(MemberCommands.scoreText(value));
        }
        commands.argument(entry.member());
        if (kind == MemberCommands.MAP) {
            commands.argument(value);
        }
    }

    private void damaged(Space space, byte[] key, String how) {
        damageBySpace.computeIfAbsent(
                space.id(),
                id -> new Damage(
                        other -> other.id().equals(id), "The Redis key '" + new String(key, UTF_8) + "' " + how + "."));
    }
}
