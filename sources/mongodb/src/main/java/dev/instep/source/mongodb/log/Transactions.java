package dev.instep.source.mongodb.log;

import dev.instep.source.mongodb.bson.Bson;
import dev.instep.source.mongodb.bson.Rows;
import dev.instep.source.mongodb.query.Catalog;
import dev.instep.source.mongodb.server.ClusterTime;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.source.LogSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports stretches of events to the sink, as rows and commits. */
final class Transactions {
    private static final long BEHIND_MS = 2000;

    /** Any other event of a collection, such as a drop or one that is not known, may have changed its documents. */
    private static final Set<String> KEEP_DOCUMENTS =
            Set.of("createIndexes", "dropIndexes", "modify", "shardCollection", "refineCollectionShardKey");

    private final Deployment deployment;
    private final Catalog catalog;
    private final List<Followed> collections;
    private final LogSink sink;
    private OplogPosition position;
    private @Nullable Change latest;

    /** Whether the sink has been given a piece of a transaction that is still to end. */
    private boolean inside;

    Transactions(Deployment deployment, Catalog catalog, List<Followed> collections, OplogPosition from, LogSink sink) {
        this.deployment = deployment;
        this.catalog = catalog;
        this.collections = collections;
        this.position = from;
        this.sink = sink;
    }

    long time() {
        return position.time();
    }

    void heartbeat() {
        if (!inside) {
            sink.commit(position, 0);
        }
    }

    void report(Merge.Stretch stretch) {
        List<Change> changes = new ArrayList<>(stretch.events().size());
        stretch.events().forEach(event -> read(event, changes));
        Lookups.complete(deployment, changes);
        int reflected = -1;
        for (int index = 0; index < changes.size(); index++) {
            Change change = changes.get(index);
            if (latest != null && reflected < index && latest.event.time < change.event.time) {
                commit(latest.event.time);
            }
            change.report(sink);
            latest = change;
            reflected = Math.max(reflected, change.reflects);
        }
        inside = !stretch.whole();
        if (stretch.whole()) {
            commit(stretch.time());
        }
    }

    private void commit(long time) {
        Change last = latest;
        latest = null;
        OplogPosition.Witness witness = last != null && last.event.isAboutDocument()
                ? new OplogPosition.Witness(last.collection.table.name(), last.event.time)
                : position.witness();
        // Progress past what is not followed can be far behind too. A cluster time has only whole seconds.
        long secondMs = Integer.toUnsignedLong(ClusterTime.timestamp(time).getTime()) * 1000;
        boolean behind = time > position.time() && System.currentTimeMillis() - secondMs > BEHIND_MS;
        position = new OplogPosition(position.log(), time, witness);
        sink.commit(position, last != null ? last.event.wallMs : behind ? secondMs : 0);
    }

    private void read(Event event, List<Change> changes) {
        for (int index = 0; index < collections.size(); index++) {
            Followed collection = collections.get(index);
            if (!collection.isNamed(event, event.collection) && !collection.isNamed(event, event.renamedTo)) {
                continue;
            }
            Change change = event.isAboutDocument() ? ofDocument(event, collection) : ofCollection(event, collection);
            if (change != null) {
                changes.add(change);
                if (change.kind == Change.Kind.LAYOUT) {
                    collection.abandon();
                }
            }
        }
    }

    private @Nullable Change ofDocument(Event event, Followed collection) {
        if (!collection.wants(event)) {
            return null;
        }
        Rows rows = collection.rows;
        if (!rows.fits(event.bytes, event.id)) {
            return new Change(event, collection, Change.Kind.LAYOUT, null);
        }
        // Where two documents can have one id, only a query tells what stands under it. A document that moves between
        // shards is such a pair for a moment: its insert may come before its delete.
        boolean alone = !deployment.isSharded() && !rows.mayHaveTwin(event.bytes, event.id);
        if (alone && event.document != Bson.NONE) {
            return new Change(event, collection, Change.Kind.PRESENT, rows.row(event.bytes, event.document, event.id));
        }
        Change.Kind kind = alone && event.isDelete() ? Change.Kind.GONE : Change.Kind.UNKNOWN;
        return new Change(event, collection, kind, rows.key(event.bytes, event.id));
    }

    private @Nullable Change ofCollection(Event event, Followed collection) {
        if (catalog.hasChanged(collection.table)) {
            return new Change(event, collection, Change.Kind.LAYOUT, null);
        }
        return KEEP_DOCUMENTS.contains(event.operation())
                ? null
                : new Change(event, collection, Change.Kind.TABLE, null);
    }
}
