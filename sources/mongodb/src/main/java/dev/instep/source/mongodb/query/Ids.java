package dev.instep.source.mongodb.query;

import dev.instep.source.mongodb.bson.Rows;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Row;

/** What a query does about an id that cannot serve as a row's key. */
final class Ids {
    private Ids() {}

    /** A document's id. At one of another kind the engine starts anew, and so describes the collection again. */
    static int fitting(Rows rows, byte[] bytes, int document) {
        int id = Rows.id(bytes, document);
        if (!rows.fits(bytes, id)) {
            throw new UnavailableException("The collection " + rows.collection() + " has an _id of a new type.");
        }
        return id;
    }

    static RefusedException shared(Rows rows, Row row) {
        return new RefusedException(
                "Two documents of " + rows.collection() + " have the _id " + rows.keyText(row)
                        + ", on different shards or as different types of number, so they cannot be told apart.",
                "Give one of them another _id.");
    }
}
