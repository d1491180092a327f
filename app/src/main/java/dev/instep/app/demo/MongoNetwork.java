package dev.instep.app.demo;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Updates;
import dev.instep.kit.MongoDeployment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;

/** The network on a one-node replica set of MongoDB. */
final class MongoNetwork implements DemoDatabase {
    private static final int FIRST_FOLLOWS = 5;

    private final MongoDeployment set = MongoDeployment.withoutPasswords();
    private final MongoDatabase social = set.client().getDatabase("social");
    private final MongoCollection<Document> users = social.getCollection("users");
    private final MongoCollection<Document> following = social.getCollection("following");

    MongoNetwork() {
        List<Document> people = new ArrayList<>(List.of(
                user(1, "Ada").append("city", "London"), user(2, "Grace").append("city", "New York")));
        List<Document> follows = new ArrayList<>(List.of(pair(3, 2), pair(4, 2)));
        for (int id = 3; id <= USERS; id++) {
            people.add(user(id, "User " + id));
            for (int other = id + 1; other <= Math.min(USERS, id + FIRST_FOLLOWS); other++) {
                follows.add(pair(id, other));
            }
        }
        users.insertMany(people);
        following.createIndex(Indexes.ascending("follower_id", "followee_id"), new IndexOptions().unique(true));
        following.insertMany(follows);
        post(0, 1);
    }

    @Override
    public String product() {
        return "MongoDB " + set.admin(new Document("buildInfo", 1)).getString("version");
    }

    @Override
    public String url() {
        return "mongodb://" + set.members().get(0).address() + "/social";
    }

    @Override
    public String idColumn() {
        return "_id";
    }

    @Override
    public String followStatement(int follower, int followee) {
        return "db.following.insertOne({follower_id: " + follower + ", followee_id: " + followee + "})";
    }

    @Override
    public String shellCommand(String statement) {
        return "mongosh " + url() + " --eval '" + statement + "'";
    }

    @Override
    public void follow(int follower, int followee) {
        following.replaceOne(pair(follower, followee), pair(follower, followee), new ReplaceOptions().upsert(true));
    }

    @Override
    public void unfollow(int follower, int followee) {
        following.deleteOne(pair(follower, followee));
    }

    @Override
    public void post(int id, int author) {
        Document post = new Document("author_id", author).append("created_at", Instant.now());
        social.getCollection("posts").replaceOne(Filters.eq(id), post, new ReplaceOptions().upsert(true));
    }

    @Override
    public void move(int user, String city) {
        users.updateOne(Filters.eq(user), Updates.set("city", city));
    }

    @Override
    public void close() {
        set.close();
    }

    private static Document user(int id, String name) {
        return new Document("_id", id).append("name", name);
    }

    private static Document pair(int follower, int followee) {
        return new Document("follower_id", follower).append("followee_id", followee);
    }
}
