package dev.instep.transport.kafka.source.log;

import static java.util.Objects.requireNonNull;

import dev.instep.spi.row.Row;
import dev.instep.spi.source.LogSink;
import dev.instep.spi.source.Subscription;
import dev.instep.transport.kafka.source.broker.Offsets;
import dev.instep.transport.kafka.source.json.UnreadableException;
import dev.instep.transport.kafka.source.table.Binding;
import dev.instep.transport.kafka.source.table.Catalog;
import dev.instep.transport.kafka.source.table.Decoder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One subscription's part of a reading: the records of its topic, as changes and doubts for the sink. */
final class Feed {
    private final int index;
    private final Decoder decoder;
    private final @Nullable Offsets skipUntil;
    private final LogSink sink;
    private final Decoder.Changes changes;
    private final Placements placements;
    private final boolean everyChange;
    private Decoder.@Nullable Outcome outcome;
    private int lastPartition;
    private boolean spread;
    private boolean strayed;
    private boolean outdated;

    Feed(int index, Subscription subscription, Offsets from, Catalog catalog, LogSink sink) {
        this.index = index;
        this.decoder = catalog.decoder(subscription.selection(), subscription.oldColumns(), subscription.everyChange());
        this.skipUntil = (Offsets) subscription.skipUntil();
        this.sink = sink;
        this.changes = this::change;
        this.placements = new Placements(subscription.table().key());
        this.everyChange = subscription.everyChange();
        catalog.distrustChanges(
                subscription.table(), from.renewedAtMs().getOrDefault(binding().topic(), 0L));
    }

    Binding binding() {
        return decoder.binding();
    }

    /** The first offset of a partition that it needs. */
    long firstWanted(TopicPartition partition) {
        return skipUntil == null ? Offsets.UNSEEN : skipUntil.at(partition);
    }

    boolean takesEveryChange() {
        return everyChange;
    }

    /** Looks again at the record before the first, which may be the delete that a tombstone only repeats. */
    void recall(ConsumerRecord<byte[], byte[]> record, int partitions) {
        try {
            decoder.read(record, partitions);
        } catch (UnreadableException passedOver) {
            // Then no delete was made of it.
        }
    }

    /** Reads a record, and holds its changes back until every feed of the topic could read it. */
    void read(ConsumerRecord<byte[], byte[]> record, TopicPartition partition, int partitions) {
        outcome = null;
        if (!outdated && record.offset() >= firstWanted(partition)) {
            outcome = decoder.read(record, partitions);
            lastPartition = record.partition();
            spread = partitions > 1;
        }
    }

    void give() {
        if (outcome == Decoder.Outcome.ROWS) {
            decoder.give(changes);
            if (decoder.movedRow() && spread) {
                outdate("a row's key changed, and its earlier records may lie in another partition");
            } else if (strayed) {
                outdate("a row has records in two partitions, which have no order; partition the topic by primary key");
            }
        } else if (outcome == Decoder.Outcome.TRUNCATED) {
            outdate("it was truncated");
        } else if (outcome == Decoder.Outcome.ALTERED && binding().original() != null) {
            outdate("it was altered");
        }
    }

    private void change(@Nullable Row before, @Nullable Row after) {
        sink.change(index, before, after);
        strayed |= spread && placements.hasMoved(after != null ? after : requireNonNull(before), lastPartition);
    }

    /**
     * Has the table repaired. It is told as a change of layout, so that the engine first passes over all that is in the
     * topic: an older record in another partition must not be applied after the repair.
     */
    void outdate(String why) {
        if (!outdated) {
            outdated = true;
            sink.layoutChanged(index, why);
        }
    }
}
