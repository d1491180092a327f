package dev.instep.target.redis.entries;

import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import dev.instep.spi.target.Shape;
import dev.instep.target.redis.wire.Commands;
import dev.instep.target.redis.wire.ErrorReply;
import dev.instep.target.redis.wire.Replies;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command for each {@link Lookup}, and the meaning of its reply. */
public final class Lookups {
    private static final byte[] GET = Commands.bytes("GET");
    private static final byte[] HGETALL = Commands.bytes("HGETALL");

    private Lookups() {}

    /** Adds one step. */
    public static void ask(Commands commands, Lookup lookup) {
        byte[] key = lookup.key();
        if (lookup instanceof Lookup.Value value) {
            commands.step(key)
                    .command(value.shape() == Shape.VALUE ? GET : HGETALL, 1)
                    .argument(key);
        } else if (lookup instanceof Lookup.Member member) {
            commands.step(key)
                    .command(MemberCommands.of(member.shape()).get, 2)
                    .argument(key)
                    .argument(member.member());
        } else if (lookup instanceof Lookup.Size size) {
            commands.step(key).command(MemberCommands.of(size.shape()).count, 1).argument(key);
        } else if (lookup instanceof Lookup.Scan scan) {
            commands.on(key, "SSCAN", Long.toUnsignedString(scan.cursor()), "COUNT", scan.count());
        } else if (lookup instanceof Lookup.Range range) {
            long last = range.first() + range.count() - 1;
            if (range.descending()) {
                commands.on(key, "ZRANGE", range.first(), last, "REV", "WITHSCORES");
            } else {
                commands.on(key, "ZRANGE", range.first(), last, "WITHSCORES");
            }
        }
    }

    public static Found found(Lookup lookup, @Nullable Object reply, int server) {
        if (ErrorReply.isWrongType(reply)) {
            return Found.of(Entry.OTHER_TYPE);
        }
        if (lookup instanceof Lookup.Value value) {
            return Found.of(value.shape() == Shape.VALUE ? Replies.bytesOrNull(reply) : EntryReads.record(reply));
        }
        if (lookup instanceof Lookup.Size) {
            return new Found(null, Replies.number(reply), List.of(), 0);
        }
        List<?> items = Replies.list(reply);
        if (lookup instanceof Lookup.Member member) {
            return Found.of(MemberCommands.of(member.shape()).value(items.get(0)));
        }
        if (lookup instanceof Lookup.Scan) {
            long next = Long.parseUnsignedLong(Replies.text(items.get(0)));
            return new Found(null, next, MemberCommands.SET.entries(lookup.key(), Replies.list(items.get(1))), server);
        }
        return new Found(null, 0, MemberCommands.RANKING.entries(lookup.key(), items), 0);
    }
}
