package dev.instep.source.postgres.log;

import dev.instep.source.postgres.position.WalPosition;
import dev.instep.source.postgres.schema.Layout;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import org.jspecify.annotations.Nullable;

/** One subscription, as a reader sees it. For the reader's thread. */
final class Followed {
    final int index;
    final Subscription subscription;

    /** Null if the table is no longer as it was subscribed to. */
    final @Nullable Layout layout;

    private final long skipBefore;
    private boolean outdated;

    Followed(int index, Subscription subscription, @Nullable Layout layout) {
        this.index = index;
        this.subscription = subscription;
        this.layout = layout;
        skipBefore = subscription.skipUntil() instanceof WalPosition until ? until.lsn() : 0;
    }

    /** Whether rows are wanted of the transaction whose commit record starts here. */
    boolean wants(long commitLsn) {
        return !outdated && commitLsn >= skipBefore;
    }

    /** Reports a change of layout, once. */
    void outdate(LogSink sink, String what) {
        if (!outdated) {
            outdated = true;
            sink.layoutChanged(index, subscription.table().name() + " " + what);
        }
    }
}
