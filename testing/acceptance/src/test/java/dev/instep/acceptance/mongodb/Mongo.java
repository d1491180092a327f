package dev.instep.acceptance.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.WriteModel;
import dev.instep.acceptance.harness.Database;
import dev.instep.acceptance.harness.Edit;
import dev.instep.kit.MongoAccount;
import dev.instep.kit.MongoDeployment;
import dev.instep.kit.MongoServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.Document;

/** A database on MongoDB. */
public final class Mongo implements Database {
    private static final int DUPLICATE_KEY = 11_000;

    private final MongoAccount account;

    private Mongo(MongoAccount account) {
        this.account = account;
        account.createNumbered("item");
    }

    /** On this JVM's one-node replica set, whose settings and oplog must be left alone. */
    public static Mongo shared() {
        return on(MongoDeployment.shared());
    }

    public static Mongo on(MongoDeployment deployment) {
        return new Mongo(deployment.createDatabase());
    }

    public MongoAccount account() {
        return account;
    }

    public MongoCollection<Document> items() {
        return account.collection("item");
    }

    @Override
    public int port() {
        return account.deployment().primary().port();
    }

    @Override
    public String url(int port) {
        return account.url(port);
    }

    @Override
    public String url() {
        return account.url();
    }

    @Override
    public String idColumn() {
        return "_id";
    }

    @Override
    public List<Map<String, Object>> rows(String table) {
        return account.collection(table).find().into(new ArrayList<>());
    }

    @Override
    public void truncate() {
        items().drop();
        // A writer may have made it again already.
        try {
            account.createNumbered("item");
        } catch (MongoException e) {
            assertThat(e).hasMessageContaining("NamespaceExists");
        }
    }

    @Override
    public void addGrade() {
        items().updateMany(new Document(), Updates.set("grade", 4));
    }

    @Override
    public void useTextIds(List<String> ids) {
        items().drop();
        Collation ignoringCase = Collation.builder()
                .locale("en")
                .collationStrength(CollationStrength.SECONDARY)
                .build();
        account.database().createCollection("item", new CreateCollectionOptions().collation(ignoringCase));
        items().insertMany(ids.stream().map(id -> document(id, "east", 0, null)).toList());
    }

    @Override
    public void touch(String id) {
        items().updateOne(Filters.eq(id), Updates.inc("qty", 1));
    }

    @Override
    public Session open() {
        ClientSession session = account.deployment().client().startSession();
        return new Session() {
            @Override
            public boolean commit(List<? extends Edit> edits) {
                return transact(session, edits);
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    @Override
    public void close() {
        if (account.deployment().members().stream().allMatch(MongoServer::isRunning)) {
            account.close();
        }
    }

    private boolean transact(ClientSession session, List<? extends Edit> edits) {
        session.startTransaction();
        try {
            List<WriteModel<Document>> writes = new ArrayList<>();
            edits.forEach(edit -> add(session, edit, writes));
            flush(session, writes);
            session.commitTransaction();
            return true;
        } catch (MongoException e) {
            if (session.hasActiveTransaction()) {
                session.abortTransaction();
            }
            if (e.getCode() == DUPLICATE_KEY || e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL)) {
                return false;
            }
            throw e;
        }
    }

    private void add(ClientSession session, Edit edit, List<WriteModel<Document>> writes) {
        if (edit instanceof Edit.Put put) {
            Document document = document(put.id(), put.shop(), put.qty(), put.note());
            writes.add(new ReplaceOneModel<>(Filters.eq(put.id()), document, new ReplaceOptions().upsert(true)));
        } else if (edit instanceof Edit.Add add) {
            writes.add(new UpdateOneModel<>(Filters.eq(add.id()), Updates.inc("qty", add.amount())));
        } else if (edit instanceof Edit.Rekey rekey) {
            flush(session, writes);
            Document moved = items().findOneAndDelete(session, Filters.eq(rekey.id()));
            if (moved != null) {
                items().insertOne(session, moved.append("_id", rekey.newId()).append("shop", rekey.newShop()));
            }
        } else {
            writes.add(new DeleteOneModel<>(Filters.eq(((Edit.Delete) edit).id())));
        }
    }

    private void flush(ClientSession session, List<WriteModel<Document>> writes) {
        if (!writes.isEmpty()) {
            items().bulkWrite(session, writes);
            writes.clear();
        }
    }

    private static Document document(Object id, String shop, long qty, String note) {
        return new Document("_id", id).append("shop", shop).append("qty", qty).append("note", note);
    }
}
